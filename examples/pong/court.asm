; All that Pong shows. Plane 1 is the tiled floor. What is drawn in plane 2 has the left player's
; colour, in plane 3 the right player's, and in both, white.

        include "pong.i"

        xdef    start_court,draw_title,draw_score,draw_winner,place_sprites
        xref    start_display,set_pointer,point_sprites,place_sprite,unpack_art,load_font,print_large
        xref    left_player,right_player,ball_x,ball_y,ball_in_play

PLANES              equ   3
LINE                equ   SCREEN_BYTES*PLANES
LEFT                equ   SCREEN_BYTES          ; from a line's start to its row in each player's plane
RIGHT               equ   2*SCREEN_BYTES
WALL_HEIGHT         equ   4

; caption TEXT,PLANE,COLUMN,Y,SIZE
caption             macro
        lea     \1,a0
        lea     screen+\2+\3+\4*LINE,a1
        moveq   #LINE,d0
        moveq   #\5,d1
        bsr     print_large
        endm

        section code,code

start_court:
        bsr     load_font
        lea     ball_art,a0
        lea     ball_sprite,a1
        bsr     load_sprite
        lea     paddle_art,a0
        lea     left_sprite,a1
        bsr     load_sprite
        lea     paddle_art,a0
        lea     right_sprite,a1
        bsr     load_sprite
        bsr     place_sprites
        bsr     draw_floor

        lea     sprites,a0
        lea     sprite_pointers,a1
        bsr     point_sprites
        move.l  #screen,d0
        moveq   #PLANES-1,d1
.plane: bsr     set_pointer
        add.l   #SCREEN_BYTES,d0
        dbf     d1,.plane
        move.w  #0,CLXCON(a5)                   ; the even sprites always take part in collisions
        lea     copper_list,a0
        move.w  #BPLEN|SPREN,d0
        bra     start_display

; Fills the sprite at a1 from the three-colour art at a0.
load_sprite:
        move.l  a1,-(sp)
        move.w  2(a0),-(sp)                     ; its height
        lea     unpacked,a1
        moveq   #2,d0
        bsr     unpack_art
        move.w  (sp)+,d0
        move.l  (sp)+,a1
        addq.l  #4,a1
        lea     unpacked,a0
.line:  move.l  (a0),(a1)+
        addq.l  #2*PLANES,a0
        subq.w  #1,d0
        bne.s   .line
        rts

place_sprites:
        moveq   #PADDLE_HEIGHT,d2
        lea     left_sprite,a0
        movem.w left_player+PADDLE_X,d0-d1
        bsr     place_sprite
        lea     right_sprite,a0
        movem.w right_player+PADDLE_X,d0-d1
        bsr     place_sprite

        move.w  ball_x,d0
        move.w  ball_y,d1
        asr.w   #FRACTION_BITS,d0
        asr.w   #FRACTION_BITS,d1
        tst.b   ball_in_play
        bne.s   .ball
        moveq   #-2*BALL_SIZE,d0                ; behind the border
        moveq   #COURT_TOP,d1
.ball:  moveq   #BALL_SIZE,d2
        lea     ball_sprite,a0
        bra     place_sprite

draw_floor:
        lea     screen+COURT_TOP*LINE,a0
        move.w  #COURT_TOP,d2
.line:  move.l  #$7fff7fff,d1
        moveq   #15,d0
        and.w   d2,d0
        bne.s   .tiles
        moveq   #0,d1
.tiles: bsr.s   fill_row
        lea     LINE(a0),a0
        addq.w  #1,d2
        cmp.w   #COURT_BOTTOM,d2
        bne.s   .line

        lea     screen+(COURT_TOP-WALL_HEIGHT)*LINE,a0
        bsr.s   .wall
        lea     screen+COURT_BOTTOM*LINE,a0
.wall:  moveq   #-1,d1
        moveq   #WALL_HEIGHT*PLANES-1,d2
.row:   bsr.s   fill_row
        lea     SCREEN_BYTES(a0),a0
        dbf     d2,.row
        rts

; Fills the row at a0 with d1. Keeps a0.
fill_row:
        move.l  a0,a1
        rept    SCREEN_BYTES/4
        move.l  d1,(a1)+
        endr
        rts

; Leaves only the floor, on d2 lines from a0.
wipe:
        moveq   #0,d1
.line:  lea     LEFT(a0),a0
        bsr.s   fill_row
        lea     RIGHT-LEFT(a0),a0
        bsr.s   fill_row
        lea     LINE-RIGHT(a0),a0
        subq.w  #1,d2
        bne.s   .line
        rts

wipe_court:
        lea     screen+COURT_TOP*LINE,a0
        move.w  #COURT_BOTTOM-COURT_TOP,d2
        bra.s   wipe

draw_title:
        bsr.s   wipe_court
        caption po_text,LEFT,12,56,4
        caption ng_text,RIGHT,20,56,4
        caption left_keys_text,LEFT,6,116,1
        caption right_keys_text,RIGHT,23,116,1
        caption goal_text,LEFT,12,148,1
        caption goal_text,RIGHT,12,148,1
draw_prompt:
        caption start_text,LEFT,9,184,2
        caption start_text,RIGHT,9,184,2
        rts

draw_score:
        move.w  left_player+PLAYER_SCORE,d0
        or.w    right_player+PLAYER_SCORE,d0
        bne.s   .digits
        bsr     wipe_court
        bsr     draw_net
.digits:
        moveq   #'0',d0
        add.w   left_player+PLAYER_SCORE,d0
        move.b  d0,digit_text
        caption digit_text,LEFT,12,26,4
        moveq   #'0',d0
        add.w   right_player+PLAYER_SCORE,d0
        move.b  d0,digit_text
        caption digit_text,RIGHT,24,26,4
        rts

draw_net:
        lea     screen+COURT_TOP*LINE+SCREEN_BYTES/2-1,a0
        move.w  #COURT_BOTTOM-COURT_TOP-1,d0
.line:  btst    #3,d0
        bne.s   .gap
        move.b  #$03,LEFT(a0)
        move.b  #$c0,RIGHT+1(a0)
.gap:   lea     LINE(a0),a0
        dbf     d0,.line
        rts

draw_winner:
        lea     screen+92*LINE,a0
        moveq   #120,d2
        bsr     wipe
        caption over_text,LEFT,11,104,2
        caption over_text,RIGHT,11,104,2
        cmp.w   #WINNING_SCORE,left_player+PLAYER_SCORE
        bne.s   .right
        caption left_wins_text,LEFT,11,136,2
        bra     draw_prompt
.right: caption right_wins_text,RIGHT,10,136,2
        bra     draw_prompt

        section variables,data

sprites:            dc.l  ball_sprite,spare,left_sprite,spare,right_sprite,0

po_text:            dc.b  "PO",0
ng_text:            dc.b  "NG",0
left_keys_text:     dc.b  "CTRL AND ALT",0
right_keys_text:    dc.b  "CURSOR KEYS",0
goal_text:          dc.b  "FIRST TO 9 GOALS",0
start_text:         dc.b  "PRESS SPACE",0
over_text:          dc.b  "GAME OVER",0
left_wins_text:     dc.b  "LEFT WINS",0
right_wins_text:    dc.b  "RIGHT WINS",0
digit_text:         dc.b  "0",0
        even

        include "pong_art.i"

        section chip,data_c

spare:              dc.w  0,0                   ; an odd sprite would count as its even neighbour

copper_list:
sprite_pointers:
        copper_moves SPR0PT,2*SPRITES
        copper_moves BPL1PT,2*PLANES
        copper_window
        dc.w    BPLCON0,(PLANES*BPU)|COLOR_ON,BPLCON2,SPRITES_IN_FRONT
        dc.w    BPL1MOD,LINE-SCREEN_BYTES,BPL2MOD,LINE-SCREEN_BYTES
        dc.w    COLOR00,$001
        dc.w    COLOR00+2*2,$3df,COLOR00+2*3,$3df
        dc.w    COLOR00+2*4,$f93,COLOR00+2*5,$f93
        dc.w    COLOR00+2*6,$dde,COLOR00+2*7,$dde
        dc.w    COLOR00+2*17,$cb6,COLOR00+2*18,$fe9,COLOR00+2*19,$fff ; the ball
        dc.w    COLOR00+2*21,$17b,COLOR00+2*22,$3df,COLOR00+2*23,$dff ; the left paddle
        dc.w    COLOR00+2*25,$b41,COLOR00+2*26,$f93,COLOR00+2*27,$fec ; the right
        shades  COLOR00+2*1,0
        shade   32,$012
        shade   32,$013
        shade   32,$113
        shade   32,$114
        shade   32,$214
        shade   32,$215
        shade   32,$315
        shade   32,$416
        copper_end

        section buffers,bss

unpacked:           ds.w  PADDLE_HEIGHT*PLANES

        section chip_buffers,bss_c

screen:             ds.b  SCREEN_HEIGHT*LINE
ball_sprite:        ds.l  BALL_SIZE+2
left_sprite:        ds.l  PADDLE_HEIGHT+2
right_sprite:       ds.l  PADDLE_HEIGHT+2
