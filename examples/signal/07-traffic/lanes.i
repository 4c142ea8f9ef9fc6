; A lane is a row of like things, evenly spaced, that drift one way for ever. One number places
; them all. They move a pixel at a time, and a slow lane lets frames pass between its moves.

FULL_SPEED          equ   16                    ; a pixel in every frame
NO_LANE             equ   -1                    ; ends a list of lanes

        rsreset
LANE_ROW            rs.w  1
LANE_STEP           rs.w  1                     ; 1 to the right, -1 to the left
LANE_SPEED          rs.w  1                     ; in sixteenths of a pixel a frame
LANE_SPACING        rs.w  1
LANE_X              rs.w  1                     ; of the first thing whose left end is on the screen
LANE_PIECES         rs.l  1
LANE_COLOURS        rs.l  1
LANE_WIDTH          rs.w  1
LANE_FRACTION       rs.w  1
LANE_MOVED          rs.w  1                     ; how far it went in this frame
LANE_DRAWN_X        rs.w  1
LANE_SIZE           rs.b  0

; lane ROW,STEP,SPEED,SPACING,X,PIECES,COLOURS
lane                macro
        dc.w    \1,\2,\3,\4,\5
        dc.l    \6,\7
        dc.w    0,0,0,0
        endm

        section code,code

; Each of these does its job for every lane in the list at a0.
load_lanes:
        lea     load_lane,a1
        bsr.s   for_lanes
reveal_lanes:
        lea     reveal_lane,a1
        bra.s   for_lanes
move_lanes:
        lea     move_lane,a1
        bra.s   for_lanes
draw_lanes:
        lea     draw_lane,a1

; Calls the routine at a1 with each lane in a2. Keeps a0.
for_lanes:
        movem.l a0/a2-a3,-(sp)
        move.l  a0,a2
        move.l  a1,a3
.next:  jsr     (a3)
        lea     LANE_SIZE(a2),a2
        cmp.w   #NO_LANE,LANE_ROW(a2)
        bne.s   .next
        movem.l (sp)+,a0/a2-a3
        rts

load_lane:
        bsr     lane_image
        move.l  a0,a1
        move.l  LANE_PIECES(a2),a0
        bsr     make_image
        move.w  d0,LANE_WIDTH(a2)
        rts

; Gives the lane's row its colours, and has it drawn even if it has not moved.
reveal_lane:
        move.w  #-1,LANE_DRAWN_X(a2)
        move.l  LANE_COLOURS(a2),a0
        move.w  LANE_ROW(a2),d0
        moveq   #ROW_FRONT,d1
        bra     set_row_colours

move_lane:
        clr.w   LANE_MOVED(a2)
        move.w  LANE_SPEED(a2),d0
        add.w   rush,d0
        add.w   LANE_FRACTION(a2),d0
        cmp.w   #FULL_SPEED,d0
        blo.s   .done
        and.w   #FULL_SPEED-1,d0
        move.w  LANE_STEP(a2),d1
        move.w  d1,LANE_MOVED(a2)
        add.w   LANE_X(a2),d1
        bpl.s   .right
        add.w   LANE_SPACING(a2),d1
.right: cmp.w   LANE_SPACING(a2),d1
        blo.s   .store
        moveq   #0,d1
.store: move.w  d1,LANE_X(a2)
.done:  move.w  d0,LANE_FRACTION(a2)
        rts

; A thing that straddles an edge is drawn whole, and the margin of the playfield hides the rest.
draw_lane:
        move.l  d4,-(sp)
        move.w  LANE_X(a2),d4
        cmp.w   LANE_DRAWN_X(a2),d4
        beq.s   .done
        move.w  d4,LANE_DRAWN_X(a2)
        sub.w   LANE_SPACING(a2),d4
.thing: move.w  LANE_WIDTH(a2),d2
        move.w  d4,d0
        add.w   d2,d0
        ble.s   .next                           ; wholly off to the left
        bsr     lane_image
        move.w  d4,d0
        move.w  LANE_ROW(a2),d1
        bsr     draw_image
.next:  add.w   LANE_SPACING(a2),d4
        cmp.w   #SCREEN_WIDTH,d4
        blt.s   .thing
.done:  move.l  (sp)+,d4
        rts

; Returns in a0 the image of the lane at a2. Changes only d0 besides.
lane_image:
        move.w  LANE_ROW(a2),d0
        mulu    #IMAGE_SIZE,d0
        lea     lane_images,a0
        add.l   d0,a0
        rts

        section variables,data

rush:               dc.w  0                     ; added to every lane's speed

        section chip_buffers,bss_c

lane_images:        ds.b  ROWS*IMAGE_SIZE
