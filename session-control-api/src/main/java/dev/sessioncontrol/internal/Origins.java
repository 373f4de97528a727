package dev.sessioncontrol.internal;

import java.net.URI;
import java.util.Locale;

/** Decides whether a secret that was meant for one server may be sent to a URL. */
public final class Origins {
  private Origins() {}

  /** Returns whether two URLs have one scheme, host and port. A WebSocket counts as its HTTP. */
  public static boolean same(URI one, URI other) {
    return origin(one).equals(origin(other));
  }

  private static String origin(URI url) {
    String scheme = String.valueOf(url.getScheme()).toLowerCase(Locale.ROOT).replace("ws", "http");
    // Not getHost and getPort, which give nothing for a name with an underscore.
    String authority = String.valueOf(url.getRawAuthority()).toLowerCase(Locale.ROOT);
    return scheme + "://" + authority.replaceFirst(scheme.equals("https") ? ":443$" : ":80$", "");
  }
}
