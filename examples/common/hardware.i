; The hardware's names, as the Hardware Reference Manual spells them, and macros for copper lists.
; This file emits nothing, so it can come before the program's first instruction.
;
; Two rules hold in every example: a5 points at the custom chips, and a routine may change
; d0-d3 and a0-a1 but keeps the other registers.

CUSTOM              equ   $dff000

DMACONR             equ   $002
VPOSR               equ   $004
VHPOSR              equ   $006
JOY1DAT             equ   $00c
CLXDAT              equ   $00e
INTENAR             equ   $01c
BLTCON0             equ   $040
BLTCON1             equ   $042
BLTAFWM             equ   $044
BLTAPT              equ   $050
BLTDPT              equ   $054
BLTSIZE             equ   $058
BLTAMOD             equ   $064
BLTDMOD             equ   $066
COP1LC              equ   $080
COPJMP1             equ   $088
DIWSTRT             equ   $08e
DIWSTOP             equ   $090
DDFSTRT             equ   $092
DDFSTOP             equ   $094
DMACON              equ   $096
CLXCON              equ   $098
INTENA              equ   $09a
INTREQ              equ   $09c
AUD0                equ   $0a0
AUD1                equ   $0b0
BPL1PT              equ   $0e0
BPLCON0             equ   $100
BPLCON1             equ   $102
BPLCON2             equ   $104
BPL1MOD             equ   $108
BPL2MOD             equ   $10a
SPR0PT              equ   $120
COLOR00             equ   $180

; From AUD0 or AUD1
AUDLC               equ   0
AUDLEN              equ   4
AUDPER              equ   6
AUDVOL              equ   8

; DMACON, INTENA and INTREQ set the bits written with SETCLR, and clear those written without.
SETCLR              equ   $8000
ALL_BITS            equ   $7fff

DMAEN               equ   $0200
BPLEN               equ   $0100
COPEN               equ   $0080
BLTEN               equ   $0040
SPREN               equ   $0020
AUD1EN              equ   $0002
AUD0EN              equ   $0001
BBUSY_BIT           equ   6                     ; in DMACONR's high byte

INTEN               equ   $4000
VERTB               equ   $0020
PORTS               equ   $0008

; BPLCON0
BPU                 equ   $1000                 ; times the number of bitplanes
DBLPF               equ   $0400
COLOR_ON            equ   $0200

; BPLCON2
SPRITES_IN_FRONT    equ   $0024
SPRITES_BEHIND      equ   $0000

; BLTCON0
USEA                equ   $0800
USED                equ   $0100
COPY_A              equ   $00f0

CIAA_PRA            equ   $bfe001
CIAA_SDR            equ   $bfec01
CIAA_ICR            equ   $bfed01
CIAA_CRA            equ   $bfee01
MOUSE_BUTTON_BIT    equ   6                     ; in CIAA_PRA; 0 while pressed
FIRE_BUTTON_BIT     equ   7

LEVEL2_VECTOR       equ   $68
LEVEL3_VECTOR       equ   $6c

SPRITES             equ   8

; The standard PAL window, and where the beam is at its top left pixel
SCREEN_WIDTH        equ   320
SCREEN_HEIGHT       equ   256
SCREEN_BYTES        equ   SCREEN_WIDTH/8
SCREEN_LEFT         equ   $81
SCREEN_TOP          equ   $2c

; A copper instruction is two words: a register and its value, or a beam position and a mask.
COPPER_MOVE         equ   4
COPPER_POINTER      equ   2*COPPER_MOVE

; copper_wait Y: wait until the line above screen line Y has been drawn.
; The copper counts lines in 8 bits, so a list must wait for COPPER_WRAP before any later line.
COPPER_WRAP         equ   256-SCREEN_TOP
copper_wait         macro
        dc.w    (((SCREEN_TOP+(\1)-1)&$ff)<<8)|$df,$fffe
        endm

copper_end          macro
        dc.w    $ffff,$fffe
        endm

; copper_moves FIRST,COUNT: write to COUNT registers in a row. The program fills in the values.
copper_moves        macro
next_register       set   \1
        rept    \2
        dc.w    next_register,0
next_register       set   next_register+2
        endr
        endm

copper_window       macro
        dc.w    DIWSTRT,$2c81,DIWSTOP,$2cc1
        dc.w    DDFSTRT,$0038,DDFSTOP,$00d0
        dc.w    BPLCON1,0
        endm

; shade LINES,COLOUR: give shade_register this colour from shade_y on, and move shade_y down.
shade               macro
        if      (shade_y>=COPPER_WRAP)&&(shade_last<COPPER_WRAP)
        copper_wait COPPER_WRAP
        endc
        dc.w    (((SCREEN_TOP+shade_y)&$ff)<<8)|$07,$fffe ; left of even the border
        dc.w    shade_register,\2
shade_last          set   shade_y
shade_y             set   shade_y+(\1)
        endm

; shades REGISTER,Y: begin a run of `shade`.
shades              macro
shade_register      set   \1
shade_y             set   \2
shade_last          set   \2
        endm
