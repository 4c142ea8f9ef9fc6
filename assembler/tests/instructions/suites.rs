//! The lines to compare. They are written out here, and not taken from the instruction table, so
//! that what the table lacks shows too.
//!
//! In a template, `<a b c>` stands for each of those words in turn, with `_` for none, and `<NAME>`
//! for each word of a list below.

#[rustfmt::skip]
const LISTS: &[(&str, &str)] = &[
    ("SIZE", "_ .b .w .l"),
    ("FORMAT", "_ .b .w .l .s .d .x .p"),
    ("EA", "d3 a2 (a1) (a4)+ -(a5) 18(a6) 6(a1,d2.l) $1234.w $12345678 *-20(pc) *-20(pc,a3.w) #9"),
    ("OTHER", "d6 a7 (a7) (a0)+ -(a3) -2(a2) -4(a5,a6) $ffff8000.w other *+40(pc) *+40(pc,d7.l) #3"),
    ("SPECIAL", "sr ccr usp d0-d2/a3"),
    ("CC", "t f hi ls cc cs ne eq vc vs pl mi ge lt gt le hs lo ra"),
    ("FCC", "f eq ogt oge olt ole ogl or un ueq ugt uge ult ule ne t sf seq gt ge lt le gl gle ngle ngl nle nlt nge ngt sne st"),
    ("PCC", "bs bc ls lc ss sc as ac ws wc is ic gs gc cs cc"),
    ("FOP", "abs acos add asin atan atanh cmp cos cosh div etox etoxm1 getexp getman int intrz log10 log2 logn lognp1 mod \
             move mul neg rem scale sgldiv sglmul sin sinh sqrt sub tan tanh tentox twotox tst \
             sabs dabs sadd dadd sdiv ddiv smove dmove smul dmul sneg dneg ssqrt dsqrt ssub dsub"),
    ("MMU", "tc drp srp crp cal val scc ac psr mmusr pcsr tt0 tt1 bad0 bad5 bac1 bac7"),
    ("CONTROL", "sfc dfc cacr usp vbr caar msp isp tc itt0 itt1 dtt0 dtt1 mmusr urp srp buscr pcr iacr0 iacr1 dacr0 dacr1"),
    ("FC", "sfc dfc d3 #5 #12"),
    ("NUMBER", "0 1 2 3 4 8 9 -1 -2 -4 -8 -9 127 128 129 254 255 256 257 508 -128 -129 -130 -256 -258 $7f00 32767 32768 -32767 \
                -32768 -32769 $ff80 $ff81 $ffff $10000 $7f0000 $800000 $ff80ffff $fffeffff $ffff0000 $ffff0001 $ffff0080 \
                $ffff0081 $80000000 later_zero later_five ext"),
    ("DISPLACEMENT", "0 1 127 128 -128 -129 32767 32768 -32768 -32769 later_zero ext"),
    ("PLACE", "*-32768 *-32766 *-32764 *-128 *-126 *-124 *-4 *+6 *+8 *+128 *+132 *+134 *+32768 *+32770 *+32772 \
               *+32774 *+40000 other ext ext+2"),
    ("LIST", "d0 a1 a2 d0/d1 d1/a1 a0/a1 a1/a2 d0-d2 #0 #2 #$300"),
];

pub const OF_68000: &str = "
    <move movea add adda addi addq addx sub suba subi subq subx cmp cmpa cmpi cmpm and andi or ori eor eori><SIZE> <EA>,<OTHER>
    <moveq movep movem lea exg link chk muls mulu divs divu abcd sbcd btst bchg bclr bset><SIZE> <EA>,<OTHER>
    <asl asr lsl lsr rol ror roxl roxr><SIZE> <EA>,<d6 a7 (a7) #3>
    <move movea movem and andi or ori eor eori add cmp><SIZE> <SPECIAL>,<OTHER>
    <move movea movem and andi or ori eor eori add cmp><SIZE> <EA>,<SPECIAL>
    <asl asr lsl lsr rol ror roxl roxr clr neg negx not tst tas nbcd ext swap pea jmp jsr unlk trap stop><SIZE> <EA>
    <clr tst pea jmp move add> <SPECIAL>
    s<CC><SIZE> <EA>
    b<CC><_ .s .b .w .l> <*-20 *+300 d0 (a0) #2>
    bsr<_ .s .b .w .l> <*-20 *+300>
    db<CC><SIZE> <d5 a0>,<*-20 (a0)>
    <illegal nop reset rte rtr rts trapv><SIZE>";

pub const LATER: &str = "
    nop
    <chk2 cmp2 moves><SIZE> <EA>,<d1 a4 (a0)>
    moves<SIZE> <d1 a4>,<EA>
    <muls mulu divs divu divsl divul><SIZE> <EA>,<d1:d2 d3:d3 a0:d1>
    <divsl divul><_ .l> <EA>,d4
    <bftst bfchg bfclr bfset><_ .l> <EA>{<1:8 d1:d2 31:32>}
    <bfextu bfexts bfffo> <EA>{<0:0 d1:7 3:d2>},<d5 a0>
    bfins <d5 a0>,<EA>{<1:8 32:1 1:33>}
    cas<SIZE> d1,<d2 a2>,<EA>
    cas2<SIZE> d1:d2,d3:d4,<(a1):(a2) (d5):(a6) d5:d6>
    <pack unpk><_ .w> <d1 -(a1) (a1)>,<d2 -(a2)>,<#3 #-1 #65536 #ext>
    trap<CC><SIZE><_ _#7>
    <extb rtm rtd bkpt lpstop><SIZE> <EA>
    <rtd bkpt lpstop> #<NUMBER>
    callm <#0 #255 #256>,<EA>
    movec<_ .w .l> <CONTROL>,<d1 a2>
    movec <d1 a2 (a0)>,<CONTROL>
    move16<_ .l> <EA>,<OTHER>
    <cinvl cinvp cpushl cpushp> <nc dc ic bc>,<(a3) a3>
    <cinva cpusha> <nc dc ic bc>
    <halt pulse pflusha pflushan>
    <pflush pflushn ptestr ptestw plpar plpaw pflushr psave prestore> <EA>
    <pflush pflushs> <FC>,<#3 #9><_ ,(a1) ,d0 ,8(a2)>
    <ploadr ploadw> <FC>,<EA>
    <ptestr ptestw> <FC>,<(a1) (a1)+ other>,<#0 #7 #8><_ ,a3>
    pvalid<_ .l> <val a3>,<EA>
    <pmove pmovefd> <EA>,<MMU>
    pmove <MMU>,<EA>
    pmove<.b .w .l .q .d> <(a0),tc (a0),crp (a0),psr (a0),cal srp,(a0)>
    pb<PCC><_ .w .l> <*-20 *+40000>
    pdb<PCC> d1,*-20
    ps<PCC> <d1 (a1) a1>
    ptrap<PCC><_ _#1 .l_#1>";

pub const FLOATING_POINT: &str = "
    f<FOP><_ .x .s> <fp1,fp6 fp3 d1,fp2 (a1)>
    f<move add abs sadd><FORMAT> <EA>,fp5
    <ftst><FORMAT> <EA>
    fsincos<FORMAT> <fp1 d2 (a3) #2>,fp4:fp5
    fmove<FORMAT> fp3,<EA>
    fmove<.p .x> fp3,<d0 (a0) other>{<#5 #-64 #64 d2>}
    <fmove fmovem><_ .l .x> <EA>,<fpcr fpsr fpiar fpcr/fpsr fpcr/fpsr/fpiar fp1 fp0-fp3/fp6 d4>
    <fmove fmovem><_ .l .x> <fpcr fpsr fpiar fpsr/fpiar fp1 fp0-3/fp6 d4>,<EA>
    fmovecr<_ .x .s> #<0 $32 127 128>,fp2
    f<move div sdiv ddiv sgldiv cmp><.s .d .x .p .l> #<0.0 -0.0 1 -2.0 0.25 1.5 0.1 32767.0 32768.0 -32768.0 16777217.0 1e30 1/3 2e-3*4>,fp1
    f<move div><.s .d .x> #<$40000000 $3fc00000 $4010000000000000 $3fff00008000000000000000 later_five>,fp1
    fb<FCC><_ .w .l> *-20
    fbne<_ .w .l .s> <PLACE>
    fdb<FCC> d2,*-20
    fs<FCC> <d1 other>
    fseq<SIZE> <EA>
    ftrap<FCC><_ .w_#1 .l_#1>
    <fsave frestore> <EA>
    fnop";

pub const ADDRESSES: &str = "
    <tst.w_ move.w_d0,>(<DISPLACEMENT><_ .w .l>,<a1 a1,d2 a1,a2.l*4 d2.w*2 a1,zd2 za1,d2>)
    move.w <DISPLACEMENT><(a1) (a1,d2.l) (pc) (pc,d2) _ .w .l>,d0
    move.w (<a1 d1 pc a1,d2 pc,d2 a1.l za1 zpc a1,zd2 a1,d2*8 a1,d2*3 a1,d2,4>),d0
    <lea_ movem.l_ ><PLACE><_ .l (pc) (pc,d2)>,a1
    btst #1,<PLACE><_ (pc) (pc,d2)>
    move.w (<PLACE><_ .l>,<pc pc,d2.l*2 zpc>),d0
    move.w ([<_ 0, 4, 40000, 4.l, ext, other,><a1 d2 a1,d2 za1 pc>]<_ ,d3.l*2><_ ,0 ,8 ,40000 ,8.l>),d0
    move.w ([a1],<ext other>),d0
    move.w ([<PLACE><_ ,pc>]),d0
    move.l ([40000,a1],40000),([other,a2,d1],4)";

pub const OPTIMISABLE: &str = "
    <move add addi sub subi cmp and andi or ori eor><.b .w .l> #<NUMBER>,<d1 (a2)>
    <move add sub cmp><.w .l> #<NUMBER>,a1
    move<.w .l> #<NUMBER>,-(sp)
    move.l #<*-20 *+40000 other>,<d1 a1 -(sp)>
    cmp.w #0,<*-20 *-20(pc) 0(a1) 4>
    <mulu divs divu><.w .l> #<NUMBER>,d1
    muls.l #<NUMBER>,d1
    muls.w #<0 1 -1 3 512 $ffff>,d1
    <asl lsl asr><.b .w .l> <_ #1, #2, #3,>d1
    <moveq moveq.l addq lsr btst> #<NUMBER>,d1
    lea <NUMBER><_ (a1) (a2)>,a1
    link<_ .l> a5,#<NUMBER>
    clr<.w .l> <d1 0(a1)>
    movem<.w .l> <(a2)+ (a2) 0(a2) -4(a2) 32764(a2) 4(a2,d1) 126(a2,d3) 4 other *-20>,<LIST>
    movem<.w .l> <LIST>,<-(a2) (a2) 4(a2) 4(a2,d1) other>
    <bra beq bsr bra.s beq.s bsr.s bra.w bne.w jmp jsr> <PLACE>
    dbf d0,<PLACE>";

pub const SPLIT_ON_68040: &str = "
    movem<.w .l> <(a2) 4(a2) 32764(a2) 4(a2,d3) 126(a2,d3) 4 other>,<d0/d1 a0/a1 a1/a2>
    movem<.w .l> <d0/d1 a1/a2>,<(a2) 4(a2) other>";

/// The lines that templates stand for.
pub fn lines(templates: &str) -> Vec<String> {
    templates.lines().map(str::trim).filter(|template| !template.is_empty()).flat_map(expand).collect()
}

fn expand(template: &str) -> Vec<String> {
    let Some((before, rest)) = template.split_once('<') else { return vec![template.to_owned()] };
    let (words, after) = rest.split_once('>').unwrap();
    let words = LISTS.iter().find(|(name, _)| *name == words).map_or(words, |(_, list)| list);
    let tails = expand(after);
    let word = |word: &str| match word {
        "_" => String::new(),
        _ if word.contains("later_") => word.to_owned(),
        _ => word.replace('_', " "),
    };
    words
        .split_whitespace()
        .map(word)
        .flat_map(|word| tails.iter().map(move |tail| format!("{before}{word}{tail}")))
        .collect()
}

/// The lines on which we part from vasm.
pub fn differs_on_purpose(line: &str, flags: &str) -> bool {
    let (mnemonic, operands) = line.split_once(' ').unwrap_or_default();
    match mnemonic.split('.').next().unwrap_or_default() {
        // Other assemblers take `andi d3,d0`.
        "addi" | "subi" | "cmpi" | "andi" | "ori" | "eori" => operands.starts_with("d3,"),
        // vasm optimises `asl d3` into `add d3,d0`.
        "asl" | "lsl" => matches!(operands, "d1" | "d3"),
        // With `o10-`, vasm shortens this to `suba.w`, which adds.
        "sub" if line == "sub.l #32768,a1" => true,
        // As PhxAss, vasm knows a long `dbcc` of the 68080.
        name if flags == "-phxass" && name.starts_with("db") => mnemonic.ends_with(".l"),
        // vasm has a byte go through an address register, and no root pointer through `(a4)+`.
        "pmove" => {
            let has = |names: &[&str]| operands.split(',').any(|operand| names.contains(&operand));
            has(&["a2"]) && has(&["cal", "val", "scc"])
                || has(&["(a4)+", "-(a5)"]) && has(&["drp", "srp", "crp"])
        }
        // vasm relocates the wrong half of the index word.
        _ => ["(ext,a1,d2)", "(ext,a1,a2.l*4)", "ext(a1,d2.l)"].iter().any(|mode| operands.contains(mode)),
    }
}
