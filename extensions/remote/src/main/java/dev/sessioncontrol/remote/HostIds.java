package dev.sessioncontrol.remote;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.regex.Pattern;

/** The grammar of a host's id. */
final class HostIds {
  private static final Pattern GRAMMAR = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._@-]{0,255}");

  private HostIds() {}

  static String check(String id) {
    Checks.require(
        GRAMMAR.matcher(id).matches(),
        Text.quoted(id) + " is not a host id, which has up to 256 letters, digits and . _ - @");
    return id;
  }

  static String checkRemote(String id) {
    if (check(id).equalsIgnoreCase(Catalog.LOCAL)) {
      throw Checks.badArgument("The id local is this host's. Give the other host another.");
    }
    return id;
  }
}
