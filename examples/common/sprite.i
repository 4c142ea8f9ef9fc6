; A hardware sprite is 16 pixels wide. In chip RAM it is two control words that say where it goes,
; two words of pixels for each line, and two zero words to end it: (height+2)*4 bytes.
; Alone it has three colours. An even sprite and the next, attached, make a pair that has fifteen.

ATTACH_BIT          equ   7

; Which of a pair's colours the seven colours of art become
LOW_COLOURS         equ   0                     ; COLOR17 to COLOR23
HIGH_COLOURS        equ   -1                    ; COLOR25 to COLOR31

        section code,code

; Points the copper's eight sprite pointers, at a1, at the sprites listed at a0. The list ends
; with 0, and the channels left over get an empty sprite, or they would show stray memory.
point_sprites:
        moveq   #SPRITES-1,d1
.next:  move.l  (a0)+,d0
        bne.s   .point
        subq.l  #4,a0
        move.l  #no_sprite,d0
.point: bsr     set_pointer
        dbf     d1,.next
        rts

; Moves the sprite at a0, d2 lines high, to the screen position d0,d1. Keeps a0 and d2.
place_sprite:
        add.w   #SCREEN_LEFT-1,d0               ; a sprite shows one pixel after its position
        add.w   #SCREEN_TOP,d1
        moveq   #0,d3                           ; gathers the ninth bit of all three numbers
        move.b  d1,(a0)                         ; first line
        ror.w   #1,d0
        move.b  d0,1(a0)
        btst    #8,d1
        beq.s   .stop
        addq.b  #%100,d3
.stop:  add.w   d2,d1
        move.b  d1,2(a0)                        ; the line after the last
        btst    #8,d1
        beq.s   .odd
        addq.b  #%010,d3
.odd:   tst.w   d0
        bpl.s   .done
        addq.b  #%001,d3
.done:  move.b  d3,3(a0)
        rts

; The same for a pair, whose second sprite follows its first in memory.
place_pair:
        bsr     place_sprite
        move.w  d2,d0
        lsl.w   #2,d0
        lea     8(a0,d0.w),a1
        move.l  (a0),(a1)
        bset    #ATTACH_BIT,3(a1)
        rts

; Fills the pair at a1, d2 lines high, from unpacked art at a0 whose rows are d0 bytes apart.
; d1 is LOW_COLOURS or HIGH_COLOURS.
paint_pair:
        move.l  a2,-(sp)
        addq.l  #4,a1
        move.w  d2,d3
        lsl.w   #2,d3
        lea     8(a1,d3.w),a2
.line:  move.w  (a0),d3
        move.w  d3,(a1)+
        add.w   d0,a0
        or.w    (a0),d3
        move.w  (a0),(a1)+
        add.w   d0,a0
        or.w    (a0),d3
        move.w  (a0),(a2)+
        add.w   d0,a0
        and.w   d1,d3                           ; the fourth plane adds 8 to every pixel that shows
        move.w  d3,(a2)+
        subq.w  #1,d2
        bne.s   .line
        move.l  (sp)+,a2
        rts

        section chip,data_c

no_sprite:          dc.w  0,0
