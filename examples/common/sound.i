; One sound at a time, on a left and a right channel. A sound is a wave and a list of notes, each
; of which starts at its volume and fades:
;
;   beep:   sound   square_wave
;           note    NOTE_C,48,10        ; period, volume, frames
;           sound_end

; Periods that play a wave of 16 samples at these pitches. Half the period is an octave higher.
NOTE_C              equ   847
NOTE_D              equ   755
NOTE_E              equ   673
NOTE_F              equ   635
NOTE_G              equ   566
NOTE_A              equ   504
NOTE_B              equ   449

FADE                equ   2                     ; volume lost each frame

sound               macro
        dc.l    \1
        dc.w    (\1_end-\1)/2
        endm

note                macro
        dc.w    \1,\2,\3
        endm

sound_end           macro
        dc.w    0
        endm

        section code,code

; Plays the sound at a0 in place of any other. Paula takes a new wave only once a channel has
; stopped, so update_sound starts it in the next frame.
play_sound:
        bsr     stop_sound
        move.l  (a0),AUD0+AUDLC(a5)
        move.l  (a0)+,AUD1+AUDLC(a5)
        move.w  (a0),AUD0+AUDLEN(a5)
        move.w  (a0)+,AUD1+AUDLEN(a5)
        move.l  a0,next_note
        clr.w   note_frames
        rts

; Keeps a0.
stop_sound:
        clr.l   next_note
        move.w  #AUD0EN|AUD1EN,DMACON(a5)
        moveq   #0,d0
set_volume:
        move.w  d0,note_volume
        move.w  d0,AUD0+AUDVOL(a5)
        move.w  d0,AUD1+AUDVOL(a5)
        rts

; Call once a frame, before anything that may call play_sound.
update_sound:
        move.l  next_note,d0
        beq.s   .done
        subq.w  #1,note_frames
        ble.s   .note
        move.w  note_volume,d0
        subq.w  #FADE,d0
        bpl     set_volume
.done:  rts
.note:  move.l  d0,a0
        move.w  (a0)+,d1
        beq     stop_sound
        move.w  d1,AUD0+AUDPER(a5)
        move.w  d1,AUD1+AUDPER(a5)
        move.w  (a0)+,d0
        move.w  (a0)+,note_frames
        move.l  a0,next_note
        move.w  #SETCLR|AUD0EN|AUD1EN,DMACON(a5)
        bra     set_volume

        section variables,data

next_note:          dc.l  0                     ; 0 in silence
note_frames:        dc.w  0
note_volume:        dc.w  0

        section chip,data_c

square_wave:        dcb.b 8,80
        dcb.b   8,-80
square_wave_end:

round_wave:         dc.b  0,48,88,116,126,116,88,48,0,-48,-88,-116,-126,-116,-88,-48
round_wave_end:

noise_wave:
noise               set   1
        rept    1024
noise               set   (noise*2053+13849)&$ffff
        dc.b    noise>>8
        endr
noise_wave_end:
