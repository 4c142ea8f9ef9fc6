; The score above the field, and the lives and time below it. Each part is drawn again only when
; its number has changed. Text goes in one plane, so the plane picks its colour: 1, 2 or 4.

VALUE_PLANE         equ   0
LABEL_PLANE         equ   FRONT_BYTES
WARNING_PLANE       equ   2*FRONT_BYTES

HEADER              equ   front+7*FRONT_LINE+MARGIN/8
FOOTER              equ   front+(FIELD_TOP+ROWS*CELL+5)*FRONT_LINE+MARGIN/8

BAR_BYTES           equ   16
BAR_HEIGHT          equ   7
FRAMES_PER_PIXEL    equ   12
HURRY_PIXELS        equ   8*SECOND/FRAMES_PER_PIXEL

; print_at TEXT,PLACE
print_at            macro
        lea     \1,a0
        lea     \2,a1
        move.w  #FRONT_LINE,d0
        bsr     print
        endm

        section code,code

load_panel:
        bsr     load_font
        lea     header_colours,a0
        moveq   #HEADER_ROW,d0
        moveq   #ROW_FRONT,d1
        bsr     set_row_colours
        lea     footer_colours,a0
        moveq   #FOOTER_ROW,d0
        moveq   #ROW_FRONT,d1
        bsr     set_row_colours
        print_at header_text,HEADER+LABEL_PLANE+1
        print_at footer_text,FOOTER+LABEL_PLANE+1
        rts

draw_panel:
        move.w  score,d1
        lea     shown_score,a0
        lea     HEADER+VALUE_PLANE+7,a1
        moveq   #5,d2
        bsr     draw_number
        move.w  high_score,d1
        lea     shown_high_score,a0
        lea     HEADER+VALUE_PLANE+34,a1
        moveq   #5,d2
        bsr     draw_number
        move.w  lives,d1
        lea     shown_lives,a0
        lea     FOOTER+WARNING_PLANE+7,a1
        moveq   #1,d2
        bsr     draw_number

draw_time:
        moveq   #0,d1
        move.w  time_left,d1
        divu    #FRAMES_PER_PIXEL,d1
        cmp.w   shown_time,d1
        beq     .done
        move.w  d1,shown_time
        cmp.w   #HURRY_PIXELS,d1
        slo     d3                              ; both planes make colour 5, which is red
        lea     FOOTER+VALUE_PLANE+23,a0
        moveq   #BAR_BYTES-1,d2
.byte:  moveq   #-1,d0
        subq.w  #8,d1
        bpl.s   .column
        neg.w   d1
        lsl.b   d1,d0
        moveq   #0,d1
.column:
        move.l  a0,a1
        rept    BAR_HEIGHT
        move.b  d0,(a1)
        move.b  d0,WARNING_PLANE(a1)
        and.b   d3,WARNING_PLANE(a1)
        lea     FRONT_LINE(a1),a1
        endr
        addq.l  #1,a0
        dbf     d2,.byte
.done:  rts

; Draws d2 digits of d1 at a1, unless the word at a0 says that they are there already.
draw_number:
        cmp.w   (a0),d1
        beq.s   .done
        move.w  d1,(a0)
        bsr     digits_of
        move.w  #FRONT_LINE,d0
        bra     print
.done:  rts

        section variables,data

shown_score:        dc.w  -1
shown_high_score:   dc.w  -1
shown_lives:        dc.w  -1
shown_time:         dc.w  -1

header_colours:     dc.w  $fff,$fc3,$000,$000,$000,$000,$000
footer_colours:     dc.w  $6e3,$fc3,$000,$fff,$f33,$000,$000

header_text:        dc.b  "SCORE                       BEST",0
footer_text:        dc.b  "FROGS            TIME",0
        even
