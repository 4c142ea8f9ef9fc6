; The bands of unit 1, ready for sprites.
;
; A sprite shows only where the hardware is drawing a bitplane, even an empty one. One empty line
; will do: a negative modulo sends the bitplane pointer back to its start after every line.

        section code,code

start_bands:
        lea     frog_sprites,a0
        lea     sprite_pointers,a1
        bsr     point_sprites
        move.l  #empty_line,d0
        lea     plane_pointer,a1
        bsr     set_pointer
        lea     copper_list,a0
        move.w  #BPLEN|SPREN,d0
        bra     start_display

        section chip,data_c

copper_list:
sprite_pointers:
        copper_moves SPR0PT,2*SPRITES           ; DMA moves pointers on, so each frame sets them again
plane_pointer:
        copper_moves BPL1PT,2
        copper_window
        dc.w    BPLCON0,(1*BPU)|COLOR_ON
        dc.w    BPLCON2,SPRITES_IN_FRONT
        dc.w    BPL1MOD,-SCREEN_BYTES
        include "../01-copper/bands.i"
        copper_end

empty_line:         dcb.b SCREEN_BYTES,0
