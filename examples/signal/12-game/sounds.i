; What the game sounds like.

        section code,code

; Call after keep_score.
sound_frog:
        move.w  fate,d0
        beq.s   .hop
        lsl.w   #2,d0
        lea     fate_sounds-4,a0
        move.l  (a0,d0.w),a0
        bra     play_sound
.hop:   cmp.w   #STATE_HOPPING,frog_state
        bne.s   .done
        cmp.w   #1,hop_frame
        bne.s   .done
        lea     hop_sound,a0
        bra     play_sound
.done:  rts

        section variables,data

fate_sounds:        dc.l  hit_sound,drown_sound,home_sound,full_row_tune

hop_sound:
        sound   round_wave
        note    NOTE_E,40,1
        note    NOTE_A,44,1
        note    NOTE_D/2,40,1
        note    NOTE_G/2,28,2
        sound_end

hit_sound:
        sound   noise_wave
        note    500,64,4
        note    900,56,8
        note    1500,40,16
        sound_end

drown_sound:
        sound   round_wave
        note    NOTE_A/2,56,3
        note    NOTE_D/2,52,3
        note    NOTE_F/2,48,3
        note    NOTE_A,44,3
        note    NOTE_C/2,40,3
        note    NOTE_E,36,12
        sound_end

home_sound:
        sound   square_wave
        note    NOTE_G,40,4
        note    NOTE_C/2,40,4
        note    NOTE_E/2,40,4
        note    NOTE_G/2,40,16
        sound_end

full_row_tune:
        sound   square_wave
        note    NOTE_C/2,44,6
        note    NOTE_E/2,44,6
        note    NOTE_G/2,44,6
        note    NOTE_A/2,44,12
        note    NOTE_G/2,44,6
        note    NOTE_B/2,44,6
        note    NOTE_C/4,48,24
        sound_end

title_tune:
        sound   square_wave
        note    NOTE_G,36,8
        note    NOTE_C/2,36,16
        note    NOTE_G,36,8
        note    NOTE_D/2,36,16
        note    NOTE_G,36,8
        note    NOTE_E/2,36,8
        note    NOTE_F/2,36,8
        note    NOTE_E/2,36,8
        note    NOTE_D/2,36,16
        note    NOTE_B,36,8
        note    NOTE_C/2,40,20
        sound_end

game_over_tune:
        sound   round_wave
        note    NOTE_E/2,56,14
        note    NOTE_C/2,56,14
        note    NOTE_B,56,14
        note    NOTE_E,56,14
        note    NOTE_A,56,28
        sound_end
