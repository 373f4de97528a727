package dev.sessioncontrol.gemini.internal;

import dev.sessioncontrol.support.internal.store.JsonLines.Line;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where each message lies in the file, by its number: its last version, and the patches since. A
 * place takes eight bytes.
 */
final class Places {
  private static final int LENGTH_BITS = 23;
  private static final long LONG = (1L << LENGTH_BITS) - 1;

  private final Longs versions = new Longs();
  private final Map<Long, Long> endsOfLongOnes = new HashMap<>();

  /** Patches are numbered from one, and each leads to the one before it on its message. */
  private final Longs patches = new Longs();

  private final Map<Integer, Integer> earlierPatches = new HashMap<>();
  private int[] lastPatches = new int[0];
  private int patchCount;

  void write(int message, Line version) {
    versions.set(message, pack(version));
    if (message < lastPatches.length) {
      lastPatches[message] = 0;
    }
  }

  void patch(int message, Line patch) {
    if (message >= lastPatches.length) {
      lastPatches = Arrays.copyOf(lastPatches, message + message / 4 + 1);
    }
    patches.set(++patchCount, pack(patch));
    if (lastPatches[message] != 0) {
      earlierPatches.put(patchCount, lastPatches[message]);
    }
    lastPatches[message] = patchCount;
  }

  Line version(int message) {
    return unpack(versions.get(message));
  }

  /** Returns the last version, then its patches from the oldest on. */
  List<Line> versionAndPatches(int message) {
    List<Line> places = new ArrayList<>();
    int patch = message < lastPatches.length ? lastPatches[message] : 0;
    for (; patch != 0; patch = earlierPatches.getOrDefault(patch, 0)) {
      places.add(unpack(patches.get(patch)));
    }
    places.add(version(message));
    Collections.reverse(places);
    return places;
  }

  private long pack(Line place) {
    if (place.length() >= LONG) {
      endsOfLongOnes.put(place.start(), place.end());
    }
    return (place.start() << LENGTH_BITS) | Math.min(place.length(), LONG);
  }

  private Line unpack(long packed) {
    long start = packed >>> LENGTH_BITS;
    long length = packed & LONG;
    return new Line(
        start, length == LONG ? endsOfLongOnes.getOrDefault(start, start) : start + length);
  }
}
