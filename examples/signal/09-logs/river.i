; The river is the road turned inside out: the same lanes, but here it is touching nothing that
; kills.

FIRST_RIVER_ROW     equ   1
RIVER_ROWS          equ   5
DROWN_COLOUR        equ   $04c
GLINT_FRAMES        equ   8

        section code,code

; For a frog in a river row: carries it along, and sets the Z flag if it drowns.
; A frog in the air cannot drown, and one that hops along its log keeps the log's speed.
ride_river:
        lea     river,a0
        bsr     find_touch
        sne     d1
        cmp.w   #STATE_HOPPING,frog_state
        bne.s   .landed
        move.l  frog_direction,a1
        tst.w   DIRECTION_DY(a1)
        bne.s   .alive
        tst.b   d1
        beq.s   .alive
.landed:
        tst.b   d1
        beq.s   .drowned
        move.w  LANE_MOVED(a0),d0
        add.w   frog_x,d0
        cmp.w   #LAST_X,d0
        bhi.s   .drowned                        ; swept off the field
        move.w  d0,frog_x
.alive: moveq   #1,d0
        rts
.drowned:
        moveq   #0,d0
        rts

; Makes the water glint, by passing each row's last three colours round in the copper list.
ripple_river:
        subq.w  #1,glint_timer
        bgt.s   .done
        move.w  #GLINT_FRAMES,glint_timer
        lea     row_palettes+FIRST_RIVER_ROW*ROW_SIZE+ROW_BACK+4*COPPER_MOVE+2,a0
        moveq   #RIVER_ROWS-1,d1
.row:   move.w  (a0),d0
        move.w  COPPER_MOVE(a0),(a0)
        move.w  2*COPPER_MOVE(a0),COPPER_MOVE(a0)
        move.w  d0,2*COPPER_MOVE(a0)
        lea     ROW_SIZE(a0),a0
        dbf     d1,.row
.done:  rts

        section variables,data

river:
;               row, step, speed, spacing, X
far_logs:
        lane    1,1,8,112,16,log,log_colours
far_turtles:
        lane    2,-1,9,80,50,two_turtles,turtle_colours
long_logs:
        lane    3,1,11,160,100,long_log,dark_log_colours
near_turtles:
        lane    4,-1,7,96,20,three_turtles,turtle_colours
near_logs:
        lane    5,1,5,112,60,log,log_colours
        dc.w    NO_LANE

log:                dc.l  log_tail_art,log_art,log_knot_art,log_head_art,0
long_log:           dc.l  log_tail_art,log_knot_art,log_art,log_art,log_knot_art,log_head_art,0
two_turtles:        dc.l  turtle_art,turtle_art,0
three_turtles:      dc.l  turtle_art,turtle_art,turtle_art,0

glint_timer:        dc.w  GLINT_FRAMES
