package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionBackup;
import java.util.List;
import java.util.Locale;

/** Puts counts and sizes into words. */
final class Amounts {
  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB");

  private Amounts() {}

  static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String of(List<SessionBackup> backups) {
    long bytes = backups.stream().mapToLong(SessionBackup::sizeBytes).sum();
    return of(backups.size(), "backup") + ", " + ofBytes(bytes);
  }

  static String ofBytes(long bytes) {
    if (bytes < 1000) {
      return bytes + " B";
    }
    double size = bytes / 1000.0;
    int unit = 0;
    // From here on it would be rounded to 1000.0.
    while (size >= 999.95 && unit < UNITS.size() - 1) {
      size /= 1000;
      unit++;
    }
    return String.format(Locale.ROOT, "%.1f %s", size, UNITS.get(unit));
  }
}
