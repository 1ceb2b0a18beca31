;; The inner loops of vector search. `npm run generate` compiles this file to kernels.json.
(module
  (memory (export "memory") 4)

  ;; Scores binary vectors against a query by table look-up, 16 vectors at a time.
  ;;
  ;; $rows holds $groups groups of 16 vectors of $width bytes, transposed: the first byte of all 16, then the second.
  ;; $table has 32 entries for each of those bytes: what each value of its low four bits adds, then of its high four.
  ;; Entries are under 128, and a vector's sum is under 65,536. Each vector's `sum * $scale + $bias` goes to $out.
  (func (export "scan")
    (param $table i32) (param $width i32) (param $rows i32) (param $groups i32)
    (param $scale f32) (param $bias f32) (param $out i32)
    (local $entry i32) (local $tableEnd i32)
    (local $nibble v128) (local $bytes v128) (local $added v128) (local $even v128) (local $odd v128)

    (local.set $nibble (i8x16.splat (i32.const 15)))
    (local.set $tableEnd (i32.add (local.get $table) (i32.mul (local.get $width) (i32.const 32))))
    (loop $group
      (local.set $even (i32x4.splat (i32.const 0)))
      (local.set $odd (i32x4.splat (i32.const 0)))
      (local.set $entry (local.get $table))
      (loop $byte
        (local.set $bytes (v128.load (local.get $rows)))
        (local.set $added
          (i8x16.add
            (i8x16.swizzle
              (v128.load (local.get $entry))
              (v128.and (local.get $bytes) (local.get $nibble)))
            (i8x16.swizzle
              (v128.load offset=16 (local.get $entry))
              (v128.and (i16x8.shr_u (local.get $bytes) (i32.const 4)) (local.get $nibble)))))
        ;; A 16-bit lane spans two vectors. $even takes in both for now, and $odd only the upper one.
        (local.set $even (i16x8.add (local.get $even) (local.get $added)))
        (local.set $odd (i16x8.add (local.get $odd) (i16x8.shr_u (local.get $added) (i32.const 8))))
        (local.set $rows (i32.add (local.get $rows) (i32.const 16)))
        (local.set $entry (i32.add (local.get $entry) (i32.const 32)))
        (br_if $byte (i32.lt_u (local.get $entry) (local.get $tableEnd))))
      (local.set $even (i16x8.sub (local.get $even) (i16x8.shl (local.get $odd) (i32.const 8))))

      (call $storeScores
        (i8x16.shuffle 0 1 16 17 2 3 18 19 4 5 20 21 6 7 22 23 (local.get $even) (local.get $odd))
        (local.get $scale) (local.get $bias) (local.get $out))
      (call $storeScores
        (i8x16.shuffle 8 9 24 25 10 11 26 27 12 13 28 29 14 15 30 31 (local.get $even) (local.get $odd))
        (local.get $scale) (local.get $bias) (i32.add (local.get $out) (i32.const 32)))
      (local.set $out (i32.add (local.get $out) (i32.const 64)))
      (br_if $group (local.tee $groups (i32.sub (local.get $groups) (i32.const 1))))))

  ;; Stores eight 16-bit sums as scaled floats.
  (func $storeScores (param $sums v128) (param $scale f32) (param $bias f32) (param $out i32)
    (v128.store (local.get $out)
      (f32x4.add
        (f32x4.mul
          (f32x4.convert_i32x4_s (i32x4.extend_low_i16x8_u (local.get $sums)))
          (f32x4.splat (local.get $scale)))
        (f32x4.splat (local.get $bias))))
    (v128.store offset=16 (local.get $out)
      (f32x4.add
        (f32x4.mul
          (f32x4.convert_i32x4_s (i32x4.extend_high_i16x8_u (local.get $sums)))
          (f32x4.splat (local.get $scale)))
        (f32x4.splat (local.get $bias)))))

  ;; The least Hamming distance between the vector at $query and those from $rows up to $end, or $least if none is closer.
  ;; $width is a multiple of 16 bytes.
  (func (export "leastDistance")
    (param $query i32) (param $width i32) (param $rows i32) (param $end i32) (param $least i32) (result i32)
    (local $at i32) (local $queryEnd i32) (local $bits i64)

    (local.set $queryEnd (i32.add (local.get $query) (local.get $width)))
    (block $done
      (loop $row
        (br_if $done (i32.ge_u (local.get $rows) (local.get $end)))
        (local.set $bits (i64.const 0))
        (local.set $at (local.get $query))
        (loop $words
          (local.set $bits
            (i64.add
              (local.get $bits)
              (i64.add
                (i64.popcnt (i64.xor (i64.load (local.get $at)) (i64.load (local.get $rows))))
                (i64.popcnt (i64.xor (i64.load offset=8 (local.get $at)) (i64.load offset=8 (local.get $rows)))))))
          (local.set $rows (i32.add (local.get $rows) (i32.const 16)))
          (local.set $at (i32.add (local.get $at) (i32.const 16)))
          (br_if $words (i32.lt_u (local.get $at) (local.get $queryEnd))))
        (local.set $least
          (select
            (i32.wrap_i64 (local.get $bits))
            (local.get $least)
            (i32.lt_u (i32.wrap_i64 (local.get $bits)) (local.get $least))))
        (br $row)))
    (local.get $least)))
