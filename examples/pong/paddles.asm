; The two players and their paddles.

        include "pong.i"

        xdef    left_player,right_player,reset_paddles,read_paddle_keys,move_paddles
        xref    keys,joy_held,KEY_CTRL,KEY_LEFT_ALT,KEY_UP,KEY_DOWN,JOY_UP_MASK,JOY_DOWN_MASK

PADDLE_SPEED        equ   3
PADDLE_GAP          equ   12                    ; behind each paddle
MIDDLE_Y            equ   (COURT_TOP+COURT_BOTTOM-PADDLE_HEIGHT)/2
LOWEST_Y            equ   COURT_BOTTOM-PADDLE_HEIGHT

        section code,code

reset_paddles:
        move.w  #MIDDLE_Y,left_player+PADDLE_Y
        move.w  #MIDDLE_Y,right_player+PADDLE_Y
        rts

read_paddle_keys:
        lea     keys,a1
        move.b  KEY_CTRL(a1),d0
        move.b  KEY_LEFT_ALT(a1),d1
        lea     left_player,a0
        bsr.s   .wish

        move.w  #JOY_UP_MASK,d0
        and.b   joy_held,d0
        or.b    KEY_UP(a1),d0
        sne     d0
        move.w  #JOY_DOWN_MASK,d1
        and.b   joy_held,d1
        or.b    KEY_DOWN(a1),d1
        sne     d1
        lea     right_player,a0

.wish:  sub.b   d1,d0                           ; each is -1 when held, so up less down is the direction
        ext.w   d0
        move.w  d0,PADDLE_WISH(a0)
        rts

move_paddles:
        lea     left_player,a0
        bsr.s   .move
        lea     right_player,a0
.move:  clr.w   PADDLE_MOVING(a0)
        move.w  PADDLE_WISH(a0),d0
        muls    #PADDLE_SPEED,d0
        add.w   PADDLE_Y(a0),d0
        cmp.w   #COURT_TOP,d0
        blt.s   .done
        cmp.w   #LOWEST_Y,d0
        bgt.s   .done
        move.w  d0,PADDLE_Y(a0)
        move.w  PADDLE_WISH(a0),PADDLE_MOVING(a0)
.done:  rts

        section variables,data

left_player:        dc.w  PADDLE_GAP,MIDDLE_Y,0,0,0
right_player:       dc.w  SCREEN_WIDTH-PADDLE_GAP-PADDLE_WIDTH,MIDDLE_Y,0,0,0
