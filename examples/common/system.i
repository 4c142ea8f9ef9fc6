; Borrowing the machine from the operating system, and keeping time with the beam.

EXEC_BASE           equ   4
Forbid              equ   -132                  ; exec.library
Permit              equ   -138
OldOpenLibrary      equ   -408
CloseLibrary        equ   -414
LoadView            equ   -222                  ; graphics.library
WaitBlit            equ   -228
WaitTOF             equ   -270
OwnBlitter          equ   -456
DisownBlitter       equ   -462
gb_ActiView         equ   34
gb_copinit          equ   38

        section code,code

; Stops the system's display, tasks, interrupts and DMA, and points a5 at the custom chips.
take_over:
        move.l  a6,-(sp)
        lea     CUSTOM,a5
        move.l  EXEC_BASE.w,d0
        beq.s   .silence                        ; started by a bare ROM: there is no system to ask
        move.l  d0,a6
        jsr     Forbid(a6)
        lea     graphics_name,a1
        jsr     OldOpenLibrary(a6)
        move.l  d0,graphics_base
        move.l  d0,a6
        move.l  gb_ActiView(a6),old_view
        sub.l   a1,a1
        jsr     LoadView(a6)                    ; no view: later chipsets fall back to an A500's modes
        jsr     OwnBlitter(a6)
        jsr     WaitBlit(a6)
.silence:
        bsr     wait_frame                      ; an interlaced view takes two frames to go
        bsr     wait_frame
        move.w  DMACONR(a5),old_dma
        move.w  INTENAR(a5),old_interrupts
        bsr     stop_chips
        move.l  LEVEL2_VECTOR.w,old_level2
        move.l  LEVEL3_VECTOR.w,old_level3
        move.l  (sp)+,a6
        rts

; Undoes take_over.
give_back:
        move.l  a6,-(sp)
        bsr     wait_blitter
        bsr     wait_frame                      ; a sprite cut off half way would leave a stripe
        bsr     stop_chips
        move.l  old_level2,LEVEL2_VECTOR.w
        move.l  old_level3,LEVEL3_VECTOR.w
        move.l  graphics_base,d0
        beq.s   .done
        move.l  d0,a6
        move.l  gb_copinit(a6),COP1LC(a5)
        move.w  d0,COPJMP1(a5)
        move.w  old_dma,d0
        or.w    #SETCLR,d0
        move.w  d0,DMACON(a5)
        move.w  old_interrupts,d0
        or.w    #SETCLR,d0
        move.w  d0,INTENA(a5)
        jsr     DisownBlitter(a6)
        move.l  old_view,a1
        jsr     LoadView(a6)
        jsr     WaitTOF(a6)
        jsr     WaitTOF(a6)
        move.l  a6,a1
        move.l  EXEC_BASE.w,a6
        jsr     CloseLibrary(a6)
        jsr     Permit(a6)
.done:  move.l  (sp)+,a6
        rts

stop_chips:
        move.w  #ALL_BITS,INTENA(a5)
        move.w  #ALL_BITS,INTREQ(a5)
        move.w  #ALL_BITS,DMACON(a5)
        rts

; Shows the copper list at a0 from the next frame on, with the DMA channels in d0.
start_display:
        move.l  a0,COP1LC(a5)
        bsr     wait_frame
        move.w  d0,COPJMP1(a5)                  ; any write makes the copper jump
        or.w    #SETCLR|DMAEN|COPEN,d0
        move.w  d0,DMACON(a5)
        rts

; Returns as the next frame begins. Waiting for the beam to be low on the screen and then for it
; to leave lets the caller through once a frame, however little work it does. Keeps all registers.
wait_frame:
        btst    #0,VPOSR+1(a5)                  ; set from line 256 on
        beq.s   wait_frame
.low:   btst    #0,VPOSR+1(a5)
        bne.s   .low
        rts

; Keeps all registers.
wait_blitter:
        tst.w   DMACONR(a5)                     ; the first Agnus reports busy one read late
.busy:  btst    #BBUSY_BIT,DMACONR(a5)
        bne.s   .busy
        rts

; Puts the address in d0 into the two copper moves at a1, and steps a1 past them. Keeps d0.
set_pointer:
        move.w  d0,COPPER_MOVE+2(a1)
        swap    d0
        move.w  d0,2(a1)
        swap    d0
        addq.l  #COPPER_POINTER,a1
        rts

        section variables,data

graphics_base:      dc.l  0
old_view:           dc.l  0
old_level2:         dc.l  0
old_level3:         dc.l  0
old_dma:            dc.w  0
old_interrupts:     dc.w  0
graphics_name:      dc.b  "graphics.library",0
        even
