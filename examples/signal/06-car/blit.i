; Drawing in the front playfield with the blitter.
;
; The blitter copies whole words, and can shift them right by up to 15 pixels on the way. So an
; image has a spare, clear word on its right to shift into. Its first and last columns are clear
; as well: drawn one pixel further on, it wipes out its own trail, and nothing needs erasing.

IMAGE_HEIGHT        equ   CELL-2
IMAGE_BYTES         equ   (MARGIN+16)/8         ; no image is wider than the margin that hides it
IMAGE_SIZE          equ   IMAGE_HEIGHT*ART_PLANES*IMAGE_BYTES

        section code,code

; Makes an image at a1 from the pieces of art listed at a0, side by side. The list ends with 0.
; Returns the image's width in d0.
make_image:
        movem.l d4/a2-a3,-(sp)
        move.l  a0,a2
        move.l  a1,a3
        moveq   #0,d4
.piece: move.l  (a2)+,d0
        beq.s   .done
        move.l  d0,a0
        move.w  d4,d0
        lsr.w   #3,d0
        lea     (a3,d0.w),a1
        add.w   ART_WIDTH(a0),d4
        moveq   #IMAGE_BYTES,d0
        bsr     unpack_art
        bra.s   .piece
.done:  move.w  d4,d0
        movem.l (sp)+,d4/a2-a3
        rts

; Draws the image at a0, d2 pixels wide, at X d0 in row d1. X may be off the screen by the margin.
draw_image:
        mulu    #CELL*FRONT_LINE,d1
        lea     front+(FIELD_TOP+1)*FRONT_LINE+MARGIN/8,a1
        add.l   d1,a1
        move.w  d0,d1
        asr.w   #4,d1                           ; whole words...
        add.w   d1,d1
        add.w   d1,a1
        and.w   #15,d0                          ; ...and the pixels left over, for the top of BLTCON0
        ror.w   #4,d0
        or.w    #USEA|USED|COPY_A,d0
        lsr.w   #3,d2
        addq.w  #2,d2                           ; bytes across, with the spare word

        bsr     wait_blitter
        move.w  d0,BLTCON0(a5)
        move.w  #0,BLTCON1(a5)
        move.l  #-1,BLTAFWM(a5)                 ; and BLTALWM: mask nothing
        move.l  a0,BLTAPT(a5)
        move.l  a1,BLTDPT(a5)
        moveq   #IMAGE_BYTES,d0
        sub.w   d2,d0
        move.w  d0,BLTAMOD(a5)                  ; a modulo is what to skip after each row
        moveq   #FRONT_BYTES,d0
        sub.w   d2,d0
        move.w  d0,BLTDMOD(a5)
        lsr.w   #1,d2
        or.w    #(IMAGE_HEIGHT*ART_PLANES)<<6,d2 ; interleaved, so one blit does all three planes
        move.w  d2,BLTSIZE(a5)
        rts

; Clears d1 rows from row d0 on, and waits until they are clear.
clear_rows:
        mulu    #CELL*FRONT_LINE,d0
        add.l   #front+FIELD_TOP*FRONT_LINE+MARGIN/8,d0
        mulu    #(CELL*ART_PLANES)<<6,d1
        or.w    #SCREEN_BYTES/2,d1
        bsr     wait_blitter
        move.w  #USED,BLTCON0(a5)
        move.w  #0,BLTCON1(a5)
        move.l  d0,BLTDPT(a5)
        move.w  #FRONT_BYTES-SCREEN_BYTES,BLTDMOD(a5)
        move.w  d1,BLTSIZE(a5)
        bra     wait_blitter
