; Each row of scenery is a pattern 64 pixels wide, five times over.

PATTERN_BYTES       equ   8

BANK_ROW            equ   6

        section code,code

draw_scenery:
        movem.l d4-d5/a2-a3,-(sp)
        lea     scenery,a2
        lea     back+FIELD_TOP*BACK_LINE,a3
        moveq   #0,d4                           ; the row
        moveq   #0,d5                           ; the art that `pattern` holds
.row:   move.l  (a2)+,a0
        cmp.l   a0,d5
        beq.s   .colours
        move.l  a0,d5
        lea     pattern,a1
        moveq   #PATTERN_BYTES,d0
        bsr     unpack_art
.colours:
        move.l  (a2)+,a0
        move.w  d4,d0
        moveq   #ROW_BACK,d1
        bsr     set_row_colours

        lea     pattern,a0
        moveq   #CELL*ART_PLANES-1,d2
.line:  movem.l (a0)+,d0-d1
        btst    #0,d4
        beq.s   .repeat
        exg     d0,d1                           ; odd rows start half way, like bricks
.repeat:
        rept    SCREEN_BYTES/PATTERN_BYTES
        move.l  d0,(a3)+
        move.l  d1,(a3)+
        endr
        dbf     d2,.line

        addq.w  #1,d4
        cmp.w   #ROWS,d4
        bne     .row
        movem.l (sp)+,d4-d5/a2-a3
        rts

        section variables,data

scenery:
        dc.l    hedge_art,hedge_colours
        dc.l    water_art,deep_colours
        dc.l    water_art,deep_colours
        dc.l    water_art,stream_colours
        dc.l    water_art,stream_colours
        dc.l    water_art,shallow_colours
        dc.l    bank_art,bank_colours
        dc.l    road_art,gutter_colours
        dc.l    road_art,road_colours
        dc.l    road_art,road_colours
        dc.l    road_art,road_colours
        dc.l    road_art,road_colours
        dc.l    pavement_art,pavement_colours

        section buffers,bss

pattern:            ds.b  CELL*ART_PLANES*PATTERN_BYTES
