package dev.sessioncontrol.internal;

/** A set of well-mixed numbers, at a fraction of the memory of boxed ones. Not thread-safe. */
public final class LongSet {
  private long[] slots;
  private int count;
  private boolean hasZero;

  /** Takes how many numbers fit before it has to grow. */
  public LongSet(long room) {
    this.slots = new long[Math.toIntExact(room + room / 2 + 2)];
  }

  /** Returns 64 well-mixed bits that stand for a text. */
  public static long hash(String text) {
    long hash = text.length();
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x9E3779B97F4A7C15L;
      hash ^= hash >>> 32;
    }
    return hash;
  }

  /** Returns whether the number is new. */
  public boolean add(long number) {
    if (number == 0) {
      boolean isNew = !hasZero;
      hasZero = true;
      return isNew;
    }
    int slot = slotOf(number);
    if (slots[slot] == number) {
      return false;
    }
    slots[slot] = number;
    if (++count > slots.length * 3L / 4) {
      grow();
    }
    return true;
  }

  public boolean isEmpty() {
    return count == 0 && !hasZero;
  }

  public boolean contains(long number) {
    return number == 0 ? hasZero : slots[slotOf(number)] == number;
  }

  /** Returns the slot that has a number, or else the free one where it belongs. */
  private int slotOf(long number) {
    int slot = (int) (((number >>> 32) * slots.length) >>> 32);
    while (slots[slot] != 0 && slots[slot] != number) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long number : old) {
      if (number != 0) {
        slots[slotOf(number)] = number;
      }
    }
  }
}
