package dev.sessioncontrol.core.internal;

/** A set of well-mixed numbers with a fixed room, at a fraction of the memory of boxed ones. */
final class LongSet {
  private final long[] slots;
  private boolean hasZero;

  LongSet(long room) {
    this.slots = new long[Math.toIntExact(room + room / 2 + 1)];
  }

  /** Returns whether the number is new. */
  boolean add(long number) {
    if (number == 0) {
      boolean isNew = !hasZero;
      hasZero = true;
      return isNew;
    }
    int slot = (int) (((number >>> 32) * slots.length) >>> 32);
    while (slots[slot] != 0) {
      if (slots[slot] == number) {
        return false;
      }
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    slots[slot] = number;
    return true;
  }
}
