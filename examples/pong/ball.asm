; The ball: its flight, the walls and the paddles.

        include "pong.i"

        xdef    serve,bounce_ball,move_ball,ball_x,ball_y,ball_in_play,scorer
        xref    left_player,right_player,play_sound,paddle_sound,wall_sound

SERVE_FRAMES        equ   30
STEEPEST            equ   4

BALL_TOP            equ   COURT_TOP*PIXEL
BALL_BOTTOM         equ   (COURT_BOTTOM-BALL_SIZE)*PIXEL

; In CLXDAT. The ball is sprite 0, and the paddles are sprites 2 and 4.
LEFT_HIT_BIT        equ   9
RIGHT_HIT_BIT       equ   10

        section code,code

; The ball waits in the middle, then flies level, the way the last one went.
serve:
        move.w  #(SCREEN_WIDTH-BALL_SIZE)/2*PIXEL,ball_x
        move.w  #(BALL_TOP+BALL_BOTTOM)/2,ball_y
        clr.w   angle
        clr.l   scorer
        move.w  #SERVE_FRAMES,serve_timer
        st      ball_in_play                    ; last, as the interrupt may come at any time
        rts

; Denise notes which sprites had pixels in the same place while she drew the last frame.
bounce_ball:
        move.w  CLXDAT(a5),d0                   ; reading clears it
        tst.w   direction_x
        bpl.s   .right
        btst    #LEFT_HIT_BIT,d0
        beq.s   .done
        lea     left_player,a0
        moveq   #PADDLE_WIDTH,d0
        bra.s   hit_paddle
.right: btst    #RIGHT_HIT_BIT,d0
        beq.s   .done
        lea     right_player,a0
        moveq   #-BALL_SIZE,d0
        bra.s   hit_paddle
.done:  rts

; Sends the ball back from d0 pixels beside the paddle at a0, whose motion steers it.
hit_paddle:
        add.w   PADDLE_X(a0),d0
        lsl.w   #FRACTION_BITS,d0
        move.w  d0,ball_x
        neg.w   direction_x

        move.w  PADDLE_MOVING(a0),d0
        beq.s   .sound
        tst.w   angle
        bne.s   .slanted
        move.w  d0,direction_y                  ; a level ball goes the paddle's way
.slanted:
        cmp.w   direction_y,d0
        bne.s   .against
        cmp.w   #STEEPEST,angle
        beq.s   .sound
        addq.w  #1,angle
        bra.s   .sound
.against:
        subq.w  #1,angle
.sound: lea     paddle_sound,a0
        bra     play_sound

move_ball:
        tst.b   ball_in_play
        beq.s   .done
        tst.w   serve_timer
        beq.s   .fly
        subq.w  #1,serve_timer
.done:  rts

.fly:   move.w  angle,d0
        lsl.w   #2,d0
        lea     speeds,a0
        movem.w (a0,d0.w),d0-d1
        muls    direction_x,d0
        muls    direction_y,d1
        add.w   ball_x,d0
        add.w   ball_y,d1
        move.w  d0,ball_x
        move.w  d1,ball_y

        lea     right_player,a0
        cmp.w   #-BALL_SIZE*PIXEL,d0
        ble.s   goal
        lea     left_player,a0
        cmp.w   #SCREEN_WIDTH*PIXEL,d0
        bge.s   goal

        move.w  #BALL_TOP,d0
        cmp.w   d0,d1
        blt.s   hit_wall
        move.w  #BALL_BOTTOM,d0
        cmp.w   d0,d1
        bgt.s   hit_wall
        rts

; The ball is at d1, past the wall at d0. It comes back by as much as it went too far.
hit_wall:
        add.w   d0,d0
        sub.w   d1,d0
        move.w  d0,ball_y
        neg.w   direction_y
        lea     wall_sound,a0
        bra     play_sound

goal:
        sf      ball_in_play
        move.l  a0,scorer
        rts

        section variables,data

; Two pixels a frame at 0, 15, 30, 45 and 60 degrees: 32 times the cosine, and the sine
speeds:             dc.w  32,0,31,8,28,16,23,23,16,28

ball_x:             dc.w  0
ball_y:             dc.w  0
direction_x:        dc.w  1
direction_y:        dc.w  1
angle:              dc.w  0                     ; 0 to STEEPEST
serve_timer:        dc.w  0
scorer:             dc.l  0                     ; the player who won this ball; 0 while it lasts
ball_in_play:       dc.b  0
        even
