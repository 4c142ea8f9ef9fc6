; What every part of Pong agrees on. Like hardware.i, this file emits nothing.

        include "../common/hardware.i"

COURT_TOP           equ   12
COURT_BOTTOM        equ   244
WINNING_SCORE       equ   9

BALL_SIZE           equ   8
PADDLE_WIDTH        equ   8
PADDLE_HEIGHT       equ   40

; The ball's numbers are 12.4 fixed point: sixteenths of a pixel.
FRACTION_BITS       equ   4
PIXEL               equ   1<<FRACTION_BITS

; A player
        rsreset
PADDLE_X            rs.w  1
PADDLE_Y            rs.w  1
PADDLE_WISH         rs.w  1                     ; what the keys say: -1 up, 1 down or 0
PADDLE_MOVING       rs.w  1                     ; what it did in this frame, which a wall may have stopped
PLAYER_SCORE        rs.w  1
