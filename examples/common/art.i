; Pictures are kept as text, so that any editor can paint them: a width (a multiple of 16) and a
; height, then a character for each pixel. A digit from 1 to 7 is a colour, and a dot is clear.

        rsreset
ART_WIDTH           rs.w  1
ART_HEIGHT          rs.w  1
ART_PIXELS          rs.b  0

ART_PLANES          equ   3
ART_COLOURS         equ   7

        section code,code

; Turns the art at a0 into bitplanes at a1. The planes are interleaved: each line of the picture
; becomes three rows, d0 bytes apart, with one bit of every pixel's colour in each.
unpack_art:
        movem.l d4-d7/a2-a3,-(sp)
        move.w  d0,a3
        move.w  (a0)+,d7
        lsr.w   #4,d7                           ; words across
        move.w  (a0)+,d6
.line:  move.l  a1,a2
        move.w  d7,d5
.word:  moveq   #16-1,d4
.pixel: moveq   #-'0',d0
        add.b   (a0)+,d0
        bpl.s   .split
        moveq   #0,d0
.split: lsr.b   #1,d0                           ; each bit goes through X into its own plane
        addx.w  d1,d1
        lsr.b   #1,d0
        addx.w  d2,d2
        lsr.b   #1,d0
        addx.w  d3,d3
        dbf     d4,.pixel
        move.w  a3,d0
        move.w  d2,(a2,d0.w)
        add.w   d0,d0
        move.w  d3,(a2,d0.w)
        move.w  d1,(a2)+
        subq.w  #1,d5
        bne.s   .word
        add.w   a3,a1
        add.w   d0,a1
        subq.w  #1,d6
        bne.s   .line
        movem.l (sp)+,d4-d7/a2-a3
        rts

; Copies the seven colours at a0 to the colour registers from a1 on.
load_colours:
        moveq   #ART_COLOURS-1,d0
.next:  move.w  (a0)+,(a1)+
        dbf     d0,.next
        rts
