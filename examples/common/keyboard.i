; The keyboard, which sends a byte to CIA-A each time a key goes down or up.

KEY_R               equ   $13
KEY_SPACE           equ   $40
KEY_ESCAPE          equ   $45
KEY_UP              equ   $4c
KEY_DOWN            equ   $4d
KEY_RIGHT           equ   $4e
KEY_LEFT            equ   $4f
KEY_CTRL            equ   $63
KEY_LEFT_ALT        equ   $64

SERIAL_BIT          equ   3                     ; in CIAA_ICR: a byte has come
SERIAL_OUT_BIT      equ   6                     ; in CIAA_CRA

        section code,code

; From now on, the byte at keys+KEY_... is not zero while that key is down.
start_keyboard:
        move.l  #keyboard_interrupt,LEVEL2_VECTOR.w
        move.b  #$80|(1<<SERIAL_BIT),CIAA_ICR
        move.w  #SETCLR|INTEN|PORTS,INTENA(a5)
        rts

keyboard_interrupt:
        movem.l d0-d1/a0,-(sp)
        btst    #SERIAL_BIT,CIAA_ICR
        beq.s   .done
        moveq   #0,d0
        move.b  CIAA_SDR,d0
        bset    #SERIAL_OUT_BIT,CIAA_CRA        ; pulling the line low asks for the next byte
        not.b   d0
        lsr.b   #1,d0                           ; the code, with "released" in the carry
        lea     keys,a0
        scc     (a0,d0.w)
        moveq   #3-1,d1                         ; it must stay low for 85 microseconds: two whole lines
.line:  move.b  CUSTOM+VHPOSR,d0
.same:  cmp.b   CUSTOM+VHPOSR,d0
        beq.s   .same
        dbf     d1,.line
        bclr    #SERIAL_OUT_BIT,CIAA_CRA
.done:  move.w  #PORTS,CUSTOM+INTREQ
        movem.l (sp)+,d0-d1/a0
        rte

        section variables,data

keys:               dcb.b 128,0
