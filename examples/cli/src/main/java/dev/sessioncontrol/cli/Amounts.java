package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionBackup;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Puts counts and sizes into words. */
final class Amounts {
  private static final List<String> BYTE_UNITS = List.of(" kB", " MB", " GB", " TB");
  private static final List<String> COUNT_UNITS = List.of("k", "M", "B", "T");
  private static final BigDecimal CENT = new BigDecimal("0.01");

  private Amounts() {}

  static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  static String of(List<SessionBackup> backups) {
    long bytes = backups.stream().mapToLong(SessionBackup::sizeBytes).sum();
    return of(backups.size(), "backup") + ", " + ofBytes(bytes);
  }

  static String ofBytes(long bytes) {
    return bytes < 1000 ? bytes + " B" : inThousands(bytes, BYTE_UNITS);
  }

  static String ofTokens(long tokens) {
    return tokens < 1000 ? Long.toString(tokens) : inThousands(tokens, COUNT_UNITS);
  }

  /** What costs anything never reads as free. */
  static String ofDollars(BigDecimal dollars) {
    return dollars.signum() > 0 && dollars.compareTo(CENT) < 0
        ? "<$0.01"
        : String.format(Locale.ROOT, "$%.2f", dollars);
  }

  private static String inThousands(long amount, List<String> units) {
    double size = amount / 1000.0;
    int unit = 0;
    // From here on it would be rounded to 1000.0.
    while (size >= 999.95 && unit < units.size() - 1) {
      size /= 1000;
      unit++;
    }
    return String.format(Locale.ROOT, "%.1f%s", size, units.get(unit));
  }
}
