; Is the frog touching anything? Two boxes overlap when each begins before the other ends.
; The program says how far inside the art the boxes lie, with FROG_INSET and THING_INSET.

        section code,code

; Looks through the lanes at a0. If a thing in the frog's row overlaps the frog, returns its lane
; in a0 and clears the Z flag.
find_touch:
        move.w  frog_row,d0
.lane:  cmp.w   LANE_ROW(a0),d0
        beq.s   .row
        lea     LANE_SIZE(a0),a0
        cmp.w   #NO_LANE,LANE_ROW(a0)
        bne.s   .lane
        rts

.row:   moveq   #FROG_INSET,d0
        add.w   frog_x,d0                       ; the frog's left
        moveq   #CELL-FROG_INSET,d1
        add.w   frog_x,d1                       ; and right
        moveq   #THING_INSET,d2
        add.w   LANE_X(a0),d2
        sub.w   LANE_SPACING(a0),d2             ; the first thing's left
.thing: cmp.w   d2,d1
        ble.s   .clear                          ; it begins where the frog ends, or later, as will the rest
        moveq   #-2*THING_INSET,d3
        add.w   LANE_WIDTH(a0),d3
        add.w   d2,d3                           ; its right
        add.w   LANE_SPACING(a0),d2
        cmp.w   d0,d3
        ble.s   .thing                          ; it ends where the frog begins, or sooner
        moveq   #1,d0
        rts
.clear: moveq   #0,d0
        rts
