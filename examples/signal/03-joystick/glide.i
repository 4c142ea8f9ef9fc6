; The frog glides while the stick is held, and stops at the edges of the field.

GLIDE_SPEED         equ   2

        section code,code

glide_frog:
        moveq   #JOY_LEFT,d0
        moveq   #JOY_RIGHT,d1
        move.w  #LAST_X,d2
        lea     frog_x,a0
        bsr     glide_axis
        moveq   #JOY_UP,d0
        moveq   #JOY_DOWN,d1
        move.w  #LAST_Y,d2
        lea     frog_y,a0

; Direction d0 lowers the word at a0, and direction d1 raises it, between 0 and d2.
glide_axis:
        move.w  (a0),d3
        btst    d0,joy_held
        beq.s   .raise
        subq.w  #GLIDE_SPEED,d3
.raise: btst    d1,joy_held
        beq.s   .bounds
        addq.w  #GLIDE_SPEED,d3
.bounds:
        cmp.w   d2,d3
        bhi.s   .done                           ; unsigned, so below 0 is too high as well
        move.w  d3,(a0)
.done:  rts
