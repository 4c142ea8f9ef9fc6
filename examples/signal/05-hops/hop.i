; The frog hops from cell to cell: one hop for each press, eight frames for each hop.

HOP_FRAMES          equ   8
HOP_SPEED           equ   CELL/HOP_FRAMES

STATE_IDLE          equ   0
STATE_HOPPING       equ   1

; A direction, in `directions`. Each is a quarter turn clockwise from the one before.
        rsreset
DIRECTION_JOY       rs.w  1
DIRECTION_DX        rs.w  1
DIRECTION_DY        rs.w  1
DIRECTION_POSES     rs.l  1                     ; sitting, then leaping
DIRECTION_SIZE      rs.b  0
DIRECTIONS          equ   4

        section code,code

update_hop:
        cmp.w   #STATE_HOPPING,frog_state
        beq.s   continue_hop

        lea     directions,a0
        moveq   #DIRECTIONS-1,d3
.try:   move.w  DIRECTION_JOY(a0),d0
        btst    d0,joy_pressed
        bne.s   start_hop
        lea     DIRECTION_SIZE(a0),a0
        dbf     d3,.try
        rts

; Hops in the direction at a0, unless that would leave the field.
start_hop:
        move.w  DIRECTION_DX(a0),d0
        muls    #HOP_FRAMES,d0
        add.w   frog_x,d0
        cmp.w   #LAST_X,d0
        bhi.s   .refuse
        move.w  DIRECTION_DY(a0),d0
        muls    #HOP_FRAMES,d0
        add.w   frog_y,d0
        cmp.w   #LAST_Y,d0
        bls.s   .go
.refuse:
        rts
.go:    move.l  a0,frog_direction
        move.w  #STATE_HOPPING,frog_state
        clr.w   hop_frame

continue_hop:
        move.l  frog_direction,a0
        move.w  DIRECTION_DX(a0),d0
        add.w   d0,frog_x
        move.w  DIRECTION_DY(a0),d0
        add.w   frog_y,d0
        move.w  d0,frog_y
        addq.w  #CELL/2,d0
        lsr.w   #4,d0
        move.w  d0,frog_row

        move.l  DIRECTION_POSES(a0),a1
        addq.w  #1,hop_frame
        cmp.w   #HOP_FRAMES,hop_frame
        beq.s   .land
        lea     POSE_SIZE(a1),a1
        bra.s   .pose
.land:  move.w  #STATE_IDLE,frog_state
.pose:  move.l  a1,frog_pose
        rts

; The frog is drawn once, facing up. This makes its poses for all four directions.
load_poses:
        movem.l d4/a2,-(sp)
        lea     poses,a2
        moveq   #DIRECTIONS-1,d4
.next:  lea     sitting_art,a0
        bsr.s   .pose
        lea     leaping_art,a0
        bsr.s   .pose
        dbf     d4,.next
        movem.l (sp)+,d4/a2
        bra     load_frog

.pose:  move.l  a0,-(sp)
        move.l  a2,a1
        lea     POSE_SIZE(a2),a2
        moveq   #2,d0
        bsr     unpack_art
        move.l  (sp)+,a0

; Turns the square art at a0 a quarter turn clockwise, where it lies.
turn_art:
        lea     ART_PIXELS(a0),a0
        lea     turned,a1
        moveq   #0,d0
.line:  move.w  #(CELL-1)*CELL,d1               ; each new line is an old column, read upwards
        add.w   d0,d1
.pixel: move.b  (a0,d1.w),(a1)+
        sub.w   #CELL,d1
        bpl.s   .pixel
        addq.w  #1,d0
        cmp.w   #CELL,d0
        bne.s   .line
        lea     turned,a1
        moveq   #CELL*CELL/4-1,d0
.copy:  move.l  (a1)+,(a0)+
        dbf     d0,.copy
        rts

; direction JOY,DX,DY,TURNS
direction           macro
        dc.w    \1,\2*HOP_SPEED,\3*HOP_SPEED
        dc.l    poses+\4*2*POSE_SIZE
        endm

        section variables,data

directions:
        direction JOY_UP,0,-1,0
        direction JOY_RIGHT,1,0,1
        direction JOY_DOWN,0,1,2
        direction JOY_LEFT,-1,0,3

frog_state:         dc.w  STATE_IDLE
frog_row:           dc.w  ROWS-1                ; the row that the frog's middle is in
frog_direction:     dc.l  directions
hop_frame:          dc.w  0

        section buffers,bss

poses:              ds.b  DIRECTIONS*2*POSE_SIZE
turned:             ds.b  CELL*CELL
