; Text in one bitplane: digits, capitals and :<=>?. Anything else is a space. Needs art.i.

GLYPH_HEIGHT        equ   8
FONT_ACROSS         equ   8                     ; glyphs on each strip of the font's art
FONT_STRIPS         equ   6
FONT_LINE           equ   FONT_ACROSS*ART_PLANES
SPACE_GLYPH         equ   FONT_ACROSS*FONT_STRIPS-1

        section code,code

load_font:
        lea     font_art,a0
        lea     font,a1
        moveq   #FONT_ACROSS,d0
        bra     unpack_art

; Points a2 at the top line of the glyph for the character in d2. Changes d2 and d3.
find_glyph:
        sub.b   #'0',d2
        cmp.b   #SPACE_GLYPH,d2
        bls.s   .known
        moveq   #SPACE_GLYPH,d2
.known: moveq   #FONT_ACROSS-1,d3
        and.w   d2,d3
        and.w   #$ff&~(FONT_ACROSS-1),d2
        mulu    #GLYPH_HEIGHT*ART_PLANES,d2
        add.w   d3,d2
        lea     font,a2
        add.w   d2,a2
        rts

; Draws the text at a0, which ends with 0, at a1 in a bitmap whose lines are d0 bytes apart.
print:
        movem.l a2-a3,-(sp)
.glyph: move.b  (a0)+,d2
        beq.s   .done
        bsr     find_glyph
        move.l  a1,a3
        moveq   #GLYPH_HEIGHT-1,d2
.line:  move.b  (a2),(a3)
        lea     FONT_LINE(a2),a2
        add.w   d0,a3
        dbf     d2,.line
        addq.l  #1,a1
        bra.s   .glyph
.done:  movem.l (sp)+,a2-a3
        rts

; The same, magnified d1 times (up to 4).
print_large:
        movem.l d4-d6/a2-a3,-(sp)
.glyph: move.b  (a0)+,d2
        beq.s   .done
        bsr     find_glyph
        move.l  a1,a3
        moveq   #GLYPH_HEIGHT-1,d6
.line:  move.b  (a2),d2
        moveq   #8-1,d5
.widen: lsl.l   d1,d3
        add.b   d2,d2
        bcc.s   .clear
        moveq   #0,d4
        bset    d1,d4
        subq.w  #1,d4
        or.w    d4,d3
.clear: dbf     d5,.widen
        move.w  d1,d5
.copy:  move.l  d3,d2
        move.w  d1,d4
.byte:  move.b  d2,-1(a3,d4.w)
        lsr.l   #8,d2
        subq.w  #1,d4
        bne.s   .byte
        add.w   d0,a3
        subq.w  #1,d5
        bne.s   .copy
        lea     FONT_LINE(a2),a2
        dbf     d6,.line
        add.w   d1,a1
        bra.s   .glyph
.done:  movem.l (sp)+,d4-d6/a2-a3
        rts

; Returns in a0 the last d2 digits (up to 5) of the number in d1, as text. Keeps d0 and a1.
digits_of:
        lea     digits_end,a0
.next:  and.l   #$ffff,d1
        divu    #10,d1
        move.l  d1,d3
        swap    d3
        add.b   #'0',d3
        move.b  d3,-(a0)
        subq.w  #1,d2
        bne.s   .next
        rts

        section variables,data

digits:             dcb.b 5,0
digits_end:         dc.b  0

        section buffers,bss

font:               ds.b  FONT_STRIPS*GLYPH_HEIGHT*FONT_LINE
