; Pong, for two: Ctrl and Alt against the cursor keys (or the joystick). The first to 9 wins.
; Space or fire starts, and Escape quits.
;
; The game is five objects, which the Makefile joins with `hunker link`. This one comes first, as
; it holds the first instruction. Its three loops, for a game, a ball and a frame, only read the
; keys and keep the score: all that moves is moved by the vertical blank interrupt.

        include "pong.i"

        xref    take_over,give_back,wait_frame,start_keyboard,read_joystick,keys,joy_pressed
        xref    update_sound,play_sound,goal_sound,win_tune
        xref    start_court,draw_title,draw_score,draw_winner,place_sprites
        xref    left_player,right_player,reset_paddles,read_paddle_keys,move_paddles
        xref    serve,bounce_ball,move_ball,scorer
        xref    KEY_SPACE,KEY_ESCAPE,JOY_FIRE_MASK

        section code,code

start:
        bsr     take_over
        move.l  sp,exit_stack
        bsr     start_court
        bsr     start_keyboard
        move.l  #vertical_blank,LEVEL3_VECTOR.w
        move.w  #VERTB,INTREQ(a5)
        move.w  #SETCLR|INTEN|VERTB,INTENA(a5)

title:
        bsr     draw_title
        bsr     wait_for_start
        clr.w   left_player+PLAYER_SCORE
        clr.w   right_player+PLAYER_SCORE

new_ball:
        bsr     draw_score
        bsr     reset_paddles
        bsr     serve
rally:
        bsr     next_frame
        move.l  scorer,d0
        beq.s   rally

        move.l  d0,a2
        addq.w  #1,PLAYER_SCORE(a2)
        cmp.w   #WINNING_SCORE,PLAYER_SCORE(a2)
        beq.s   game_over
        lea     goal_sound,a0
        bsr     play_sound
        bra.s   new_ball

game_over:
        lea     win_tune,a0
        bsr     play_sound
        bsr     draw_score
        bsr     draw_winner
        bsr     wait_for_start
        bra.s   title

; Waits for a new press of space or fire.
wait_for_start:
        bsr     next_frame
        bne.s   wait_for_start
.up:    bsr     next_frame
        beq.s   .up
        rts

; Reads the controls in the next frame. Clears the Z flag if they say "start".
next_frame:
        bsr     wait_frame
        bsr     read_joystick
        bsr     read_paddle_keys
        lea     keys,a0
        tst.b   KEY_ESCAPE(a0)
        bne.s   quit
        move.w  #JOY_FIRE_MASK,d0
        and.b   joy_pressed,d0
        or.b    KEY_SPACE(a0),d0
        rts

quit:
        move.l  exit_stack,sp
        bsr     give_back
        moveq   #0,d0
        rts

vertical_blank:
        movem.l d0-d3/a0-a1/a5,-(sp)
        lea     CUSTOM,a5
        bsr     update_sound
        bsr     bounce_ball
        bsr     move_paddles
        bsr     move_ball
        bsr     place_sprites
        move.w  #VERTB,INTREQ(a5)
        movem.l (sp)+,d0-d3/a0-a1/a5
        rte

        section variables,data

exit_stack:         dc.l  0
