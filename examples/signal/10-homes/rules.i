; The rules of the game: each kind of row judges the frog in its own way.

FROG_INSET          equ   4                     ; the boxes lie inside the art, so a graze is no hit
THING_INSET         equ   2

STATE_CHEERING      equ   3                     ; all five are home
CHEER_FRAMES        equ   75
RUSH_STEP           equ   2                     ; how much faster each full row makes the lanes
MAX_RUSH            equ   8

; What became of the frog in this frame
FATE_NONE           equ   0
FATE_HIT            equ   1
FATE_DROWNED        equ   2
FATE_HOME           equ   3
FATE_FULL_ROW       equ   4

        section code,code

load_field:
        bsr     load_poses
        bsr     load_bursts
        bsr     load_homes
        bsr     draw_scenery
        lea     river,a0
        bsr     load_lanes
        lea     road,a0
        bra     load_lanes

move_field:
        bsr     ripple_river
        lea     river,a0
        bsr     move_lanes
        lea     road,a0
        bra     move_lanes

draw_field:
        lea     river,a0
        bsr     draw_lanes
        lea     road,a0
        bra     draw_lanes

update_frog:
        move.w  #FATE_NONE,fate
        cmp.w   #STATE_DYING,frog_state
        beq     update_death
        cmp.w   #STATE_CHEERING,frog_state
        beq     update_cheer
        bsr     update_hop
        move.w  frog_row,d0
        lsl.w   #2,d0
        lea     judges,a0
        move.l  (a0,d0.w),a0
        jmp     (a0)

judge_road:
        lea     road,a0
        bsr     find_touch
        bne.s   hit_frog
judge_safe:
        rts

judge_river:
        bsr     ride_river
        beq.s   drown_frog
        rts

judge_home:
        cmp.w   #STATE_HOPPING,frog_state
        beq.s   judge_safe
        bsr     enter_home
        beq.s   drown_frog
        move.w  #FATE_HOME,fate
        cmp.b   #ALL_HOMES,homes
        bne     new_frog
        move.w  #FATE_FULL_ROW,fate
        move.w  #STATE_CHEERING,frog_state
        move.w  #CHEER_FRAMES,cheer_timer
hide_frog:
        move.l  #no_pose,frog_pose
        rts

hit_frog:
        move.w  #FATE_HIT,fate
        move.w  #HIT_COLOUR,d0
        bra     kill_frog

drown_frog:
        move.w  #FATE_DROWNED,fate
        move.w  #DROWN_COLOUR,d0
        bra     kill_frog

update_cheer:
        subq.w  #1,cheer_timer
        bne.s   judge_safe
        cmp.w   #MAX_RUSH,rush
        beq.s   .again
        addq.w  #RUSH_STEP,rush
.again: bsr     empty_homes
        bra     new_frog

        section variables,data

judges:
        dc.l    judge_home
        dcb.l   RIVER_ROWS,judge_river
        dc.l    judge_safe
        dcb.l   5,judge_road
        dc.l    judge_safe

fate:               dc.w  FATE_NONE
cheer_timer:        dc.w  0

        section buffers,bss

no_pose:            ds.b  POSE_SIZE
