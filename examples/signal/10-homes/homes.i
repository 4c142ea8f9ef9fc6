; The five homes in the hedge.

HOMES               equ   5
HOME_ROW            equ   0
FIRST_HOME_X        equ   24                    ; where a frog sits in the first
HOME_SPACING        equ   64
HOME_REACH          equ   CELL/2                ; how far off the middle a frog may land
ALL_HOMES           equ   (1<<HOMES)-1

        section code,code

load_homes:
        lea     resident,a0
        lea     resident_image,a1
        bsr     make_image
        lea     frog_colours,a0
        moveq   #HOME_ROW,d0
        moveq   #ROW_FRONT,d1
        bra     set_row_colours

; Moves the frog into the home in front of it. Sets the Z flag if there is none, or it is taken.
enter_home:
        moveq   #FIRST_HOME_X,d0
        moveq   #0,d1
.home:  move.w  frog_x,d2
        sub.w   d0,d2
        addq.w  #HOME_REACH,d2
        cmp.w   #2*HOME_REACH,d2
        bls.s   .found
        add.w   #HOME_SPACING,d0
        addq.w  #1,d1
        cmp.w   #HOMES,d1
        bne.s   .home
.refuse:
        moveq   #0,d0
        rts
.found: bset    d1,homes
        bne.s   .refuse
        lea     resident_image,a0
        moveq   #HOME_ROW,d1
        moveq   #CELL,d2
        bsr     draw_image
        moveq   #1,d0
        rts

empty_homes:
        clr.b   homes
        moveq   #HOME_ROW,d0
        moveq   #1,d1
        bra     clear_rows

        section variables,data

resident:           dc.l  resident_art,0
homes:              dc.b  0                     ; a bit for each, set when it is taken
        even

        section chip_buffers,bss_c

resident_image:     ds.b  IMAGE_SIZE
