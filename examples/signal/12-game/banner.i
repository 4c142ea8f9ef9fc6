; The title and the game over notice, which take the place of what floats on the river.

RIVER               equ   front+(FIELD_TOP+FIRST_RIVER_ROW*CELL)*FRONT_LINE+MARGIN/8
SHADOW_PLANE        equ   0
FACE_PLANE          equ   2*FRONT_BYTES

LOGO_LETTERS        equ   6
LETTER_BYTES        equ   4

        section code,code

draw_title:
        bsr     clear_river
        movem.l d4/a2,-(sp)
        lea     logo_art,a0
        lea     RIVER+5*FRONT_LINE+(SCREEN_BYTES-LOGO_LETTERS*LETTER_BYTES)/2,a2
        moveq   #LOGO_LETTERS-1,d4
.letter:
        move.l  a2,a1
        moveq   #FRONT_BYTES,d0
        bsr     unpack_art                      ; which leaves a0 at the next letter
        addq.l  #LETTER_BYTES,a2
        dbf     d4,.letter
        movem.l (sp)+,d4/a2
        print_at start_text,RIVER+54*FRONT_LINE+FACE_PLANE+11
        print_at start_text,RIVER+55*FRONT_LINE+SHADOW_PLANE+11
        print_at quit_text,RIVER+67*FRONT_LINE+FACE_PLANE+11
        rts

draw_game_over:
        bsr     clear_river
        lea     RIVER+24*FRONT_LINE+FACE_PLANE+2,a1
        bsr.s   .print
        lea     RIVER+27*FRONT_LINE+SHADOW_PLANE+2,a1
.print: lea     game_over_text,a0
        move.w  #FRONT_LINE,d0
        moveq   #4,d1
        bra     print_large

clear_river:
        moveq   #FIRST_RIVER_ROW,d0
        moveq   #RIVER_ROWS,d1
        bsr     clear_rows
        lea     banner_colours,a0
        moveq   #FIRST_RIVER_ROW,d2
.row:   move.w  d2,d0
        moveq   #ROW_FRONT,d1
        bsr     set_row_colours                 ; which leaves a0 at the next palette
        addq.w  #1,d2
        cmp.w   #BANK_ROW,d2
        bne.s   .row
        rts

        section variables,data

banner_colours:
        dc.w    $013,$c90,$fe4,$fff,$fff,$ff9,$fd2
        dc.w    $013,$590,$be3,$fff,$fff,$de4,$9d2
        dc.w    $013,$161,$5c3,$dfc,$dfc,$7d3,$3a3
        dc.w    $013,$000,$000,$fff,$fff,$000,$000
        dc.w    $013,$000,$000,$9df,$9df,$000,$000

start_text:         dc.b  "PRESS FIRE TO PLAY",0
quit_text:          dc.b  "MOUSE BUTTON QUITS",0
game_over_text:     dc.b  "GAME OVER",0
        even
