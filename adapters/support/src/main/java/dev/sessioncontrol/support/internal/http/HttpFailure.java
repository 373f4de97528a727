package dev.sessioncontrol.support.internal.http;

import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.spi.Receipt;

/** A request that got no answer. */
public final class HttpFailure extends Exception {
  private static final long serialVersionUID = 1L;

  private final SessionControlException why;
  private final boolean sent;

  HttpFailure(SessionControlException why, boolean sent) {
    super(why);
    this.why = why;
    this.sent = sent;
  }

  public SessionControlException why() {
    return why;
  }

  public Receipt toReceipt() {
    return sent ? Receipt.lost(why) : Receipt.notSent(why);
  }
}
