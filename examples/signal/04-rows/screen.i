; The screen is two playfields of seven colours, one over the other. The back holds the scenery.
; The front is for what moves, which so never has to repair the ground behind it. The copper
; gives both a new palette on every row, and that puts some hundred colours on the screen.

BACK_LINE           equ   SCREEN_BYTES*ART_PLANES

MARGIN              equ   96                    ; the front runs on, unseen, past both edges
FRONT_BYTES         equ   (MARGIN+SCREEN_WIDTH+MARGIN)/8
FRONT_LINE          equ   FRONT_BYTES*ART_PLANES

HEADER_ROW          equ   -1                    ; the strips above and below the field have palettes too
FOOTER_ROW          equ   ROWS

; One row's part of the copper list
        rsreset
ROW_WAIT            rs.l  1
ROW_FRONT           rs.l  ART_COLOURS
ROW_BACK            rs.l  ART_COLOURS
ROW_SIZE            rs.b  0

        section code,code

start_screen:
        bsr     show_frog
        lea     frog_sprites,a0
        lea     sprite_pointers,a1
        bsr     point_sprites

        lea     plane_pointers,a1
        move.l  #front+MARGIN/8,d2
        move.l  #back,d3
        moveq   #ART_PLANES-1,d1
.plane: move.l  d2,d0                           ; odd planes are the front, even planes the back
        bsr     set_pointer
        move.l  d3,d0
        bsr     set_pointer
        add.l   #FRONT_BYTES,d2
        add.l   #SCREEN_BYTES,d3
        dbf     d1,.plane

        move.w  #$000,COLOR00(a5)
        lea     copper_list,a0
        move.w  #BPLEN|SPREN|BLTEN,d0
        bra     start_display

; Gives row d0 the seven colours at a0. d1 is ROW_FRONT or ROW_BACK.
set_row_colours:
        muls    #ROW_SIZE,d0
        add.w   d1,d0
        lea     row_palettes,a1
        add.w   d0,a1
        moveq   #ART_COLOURS-1,d0
.next:  move.w  (a0)+,2(a1)
        addq.l  #COPPER_MOVE,a1
        dbf     d0,.next
        rts

; row_palette Y
row_palette         macro
        copper_wait \1
        copper_moves COLOR00+2*1,ART_COLOURS
        copper_moves COLOR00+2*9,ART_COLOURS
        endm

        section chip,data_c

copper_list:
sprite_pointers:
        copper_moves SPR0PT,2*SPRITES
plane_pointers:
        copper_moves BPL1PT,2*2*ART_PLANES
        copper_window
        dc.w    BPLCON0,(2*ART_PLANES*BPU)|DBLPF|COLOR_ON
        dc.w    BPLCON2,SPRITES_IN_FRONT
        dc.w    BPL1MOD,FRONT_LINE-SCREEN_BYTES
        dc.w    BPL2MOD,BACK_LINE-SCREEN_BYTES
        row_palette 0
row_palettes:
row_y               set   FIELD_TOP             ; chosen so that row 12 starts on COPPER_WRAP
        rept    ROWS+1
        row_palette row_y
row_y               set   row_y+CELL
        endr
        copper_end

        section chip_buffers,bss_c

back:               ds.b  SCREEN_HEIGHT*BACK_LINE
front:              ds.b  SCREEN_HEIGHT*FRONT_LINE
