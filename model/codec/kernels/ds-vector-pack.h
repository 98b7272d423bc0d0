/* Packs a byte plane of small signed numbers into as many bits as each block needs, and back.
 * docs/file-format.md describes the code. */
#pragma once

#include "model/codec/kernels/ds-vector.h"

#define BLOCK ((size_t)8)
#define RUN_BLOCKS 4
#define RUN (RUN_BLOCKS * BLOCK)
#define MAX_GAP 255

/* The first byte of a plane's code. */
enum {
  SHIFT_BITS = 7,
  HAS_RUNS = 8,
  HAS_LIST = 16,
  RELATIVE = 32
};

INLINE Longs
swap_bits(Longs blocks, uint64_t mask, int distance)
{
  Longs differing = (blocks ^ blocks >> distance) & mask;
  return blocks ^ differing ^ differing << distance;
}

/* Exchanges bit M of byte N with bit N of byte M, in each block. */
INLINE Longs
transpose(Longs blocks)
{
  blocks = swap_bits(blocks, 0x00aa00aa00aa00aa, 7);
  blocks = swap_bits(blocks, 0x0000cccc0000cccc, 14);
  return swap_bits(blocks, 0x00000000f0f0f0f0, 28);
}

/* Every bit that is set in any byte of the plane. */
INLINE unsigned
find_used_bits(const uint8_t *plane, size_t size)
{
  Vector vector = {0};
  uint64_t bits = 0;

  for (size_t at = 0; at < size; at += 2 * sizeof(Vector))
    vector |= load(plane + at) | load(plane + at + sizeof(Vector));
  UNROLLED
  for (size_t i = 0; i < sizeof(Vector) / BLOCK; i++)
    bits |= ((Longs)vector)[i];
  bits |= bits >> 32;
  bits |= bits >> 16;
  return (uint8_t)(bits | bits >> 8);
}

/* For each signed byte: less than zero by a half of the bits that it can spare. */
INLINE Vector
rate(Vector bytes)
{
  Vector bits = bytes ^ (bytes + bytes);
  return (Vector)((bits == 0) + ((bits & 0xfc) == 0) + ((bits & 0xf0) == 0) + ((bits & 0xc0) == 0));
}

/* Judges by every third run, which takes in both halves of the tile. */
INLINE bool
resembles(const uint8_t *plane, const uint8_t *other, size_t size)
{
  Vector gains = {0};
  int gain = 0;

  for (size_t run = 0; run < size; run += 3 * RUN) {
    UNROLLED
    for (size_t at = 0; at < RUN; at += sizeof(Vector)) {
      Vector bytes = load(plane + run + at);
      gains += rate(bytes) - rate(bytes - load(other + run + at));
    }
  }
  int8_t each[sizeof gains];
  memcpy(each, &gains, sizeof each);
  for (size_t i = 0; i < sizeof each; i++)
    gain += each[i];
  return gain > 0;
}

/* Lists the bytes that `nonzero` has a bit for, in the runs that `runs` has a bit for. */
INLINE uint8_t *
write_list(uint8_t *code, const uint8_t *plane, uint32_t runs, const uint32_t *nonzero)
{
  for (int last = -1; runs; runs &= runs - 1) {
    int run = __builtin_ctz(runs);
    for (uint32_t bits = nonzero[run]; bits; bits &= bits - 1) {
      int at = run * (int)RUN + __builtin_ctz(bits);
      for (; at - last >= MAX_GAP; last += MAX_GAP - 1)
        *code++ = MAX_GAP;
      *code++ = (uint8_t)(at - last);
      *code++ = plane[at];
      last = at;
    }
  }
  *code++ = 0;
  return code;
}

/* `used_bits` is not 0. Sets the rest of `head`. */
INLINE uint8_t *
pack_plane(uint8_t *head, const uint8_t *plane, size_t size, unsigned used_bits)
{
  const int shift = __builtin_ctz(used_bits);
  uint32_t nonzero[DS_PLANE_SIZE / RUN], wide[DS_PLANE_SIZE / RUN];
  uint64_t blocks[DS_PLANE_SIZE / BLOCK];
  uint32_t filled = 0, packed = 0;
  uint8_t *code = head + 1 + sizeof packed;

  for (size_t run = 0; run < size / RUN; run++) {
    nonzero[run] = wide[run] = 0;
    UNROLLED
    for (size_t at = 0; at < RUN; at += sizeof(Vector)) {
      Vector bytes = load(plane + run * RUN + at);
      Longs slices = transpose((Longs)bytes);
      slices = (slices ^ slices << 8) >> 8 * shift;
      store((uint8_t *)blocks + run * RUN + at, (Vector)slices);
      nonzero[run] |= find_nonzero(bytes) << at;
      wide[run] |= find_nonzero((Vector)slices) << at;
    }
    filled |= (uint32_t)(nonzero[run] != 0) << run;
  }

  /* Each run is written, and then taken back if a list is shorter: that takes no branch. */
  for (uint32_t runs = filled; runs; runs &= runs - 1) {
    const int run = __builtin_ctz(runs);
    const uint32_t slices = wide[run];
    uint16_t widths = 0;
    size_t length = sizeof widths;
    UNROLLED
    for (size_t i = 0; i < RUN_BLOCKS; i++) {
      unsigned width = 31 ^ (unsigned)__builtin_clz((slices >> BLOCK * i & 0xff) * 2 + 1);
      memcpy(code + length, &blocks[(size_t)run * RUN_BLOCKS + i], BLOCK);
      length += width;
      widths |= (uint16_t)(width << 4 * i);
    }
    memcpy(code, &widths, sizeof widths);
    uint32_t kept = length <= 2 * (size_t)__builtin_popcount(nonzero[run]);
    code += length & -(size_t)kept;
    packed |= kept << run;
  }

  *head |= (uint8_t)(shift | (packed ? HAS_RUNS : 0) | (filled != packed ? HAS_LIST : 0));
  memcpy(head + 1, &packed, sizeof packed);
  code = packed ? code : head + 1;
  return filled != packed ? write_list(code, plane, filled & ~packed, nonzero) : code;
}

INLINE const uint8_t *
read_runs(const uint8_t *code, uint8_t *plane, int shift)
{
  static const uint64_t masks[16] = {0,          0xff,         0xffff,         0xffffff,
                                     0xffffffff, 0xffffffffff, 0xffffffffffff, 0xffffffffffffff,
                                     UINT64_MAX};
  uint32_t packed;

  memcpy(&packed, code, sizeof packed);
  code += sizeof packed;
  for (uint32_t runs = packed; runs; runs &= runs - 1) {
    uint8_t *run = plane + (size_t)__builtin_ctz(runs) * RUN;
    uint16_t widths;
    memcpy(&widths, code, sizeof widths);
    code += sizeof widths;
    UNROLLED
    for (size_t i = 0; i < RUN_BLOCKS; i++) {
      unsigned width = widths >> 4 * i & 15;
      uint64_t block;
      memcpy(&block, code, sizeof block);
      block &= masks[width];
      memcpy(run + i * BLOCK, &block, sizeof block);
      code += width;
    }
  }

  for (uint32_t runs = packed; runs; runs &= runs - 1) {
    uint8_t *run = plane + (size_t)__builtin_ctz(runs) * RUN;
    UNROLLED
    for (size_t at = 0; at < RUN; at += sizeof(Vector)) {
      Longs slices = (Longs)load(run + at) << 8 * shift;
      slices ^= slices << 8;
      slices ^= slices << 16;
      store(run + at, (Vector)transpose(slices ^ slices << 32));
    }
  }
  return code;
}

/* NULL if it leaves the plane. */
INLINE const uint8_t *
read_list(const uint8_t *code, uint8_t *plane)
{
  for (size_t next = 0, gap; (gap = *code++);) {
    next += gap - (gap == MAX_GAP);
    if (next > DS_PLANE_SIZE)
      return NULL;
    if (gap != MAX_GAP)
      plane[next - 1] = *code++;
  }
  return code;
}

/* Returns the end of the plane's code, or NULL if it is damaged. */
INLINE const uint8_t *
unpack_plane(const uint8_t *code, const uint8_t *end, uint8_t *plane)
{
  uint8_t head = *code++;

  for (size_t at = 0; at < DS_PLANE_SIZE; at += sizeof(Vector))
    store(plane + at, (Vector){0});
  if (head & HAS_RUNS)
    code = read_runs(code, plane, head & SHIFT_BITS);
  if (head & HAS_LIST)
    code = code < end ? read_list(code, plane) : NULL;
  return code && code <= end ? code : NULL;
}
