package dev.sessioncontrol.remote.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.internal.Text;

/** No answer came. Whether anything was changed depends on whether the request had been sent. */
public final class LinkFailure extends Exception {
  private static final long serialVersionUID = 1L;

  final Reason reason;

  /** The text continues a sentence that starts with the host's name. */
  LinkFailure(Reason reason, String text) {
    super(text, null, false, false);
    this.reason = reason;
  }

  static LinkFailure unreachable(String cause) {
    return new LinkFailure(Reason.UNREACHABLE, "could not be reached: " + Text.excerpt(cause));
  }

  static LinkFailure lost(String cause) {
    return new LinkFailure(Reason.UNREACHABLE, "was lost: " + Text.excerpt(cause));
  }

  static LinkFailure rubbish(String cause) {
    return new LinkFailure(
        Reason.DOOR_FAILED, "gave an answer that makes no sense: " + Text.excerpt(cause));
  }

  static LinkFailure tooLarge() {
    return rubbish("it is larger than an answer to this call can be");
  }

  static LinkFailure closed() {
    return new LinkFailure(Reason.CANCELLED, "was left, since the SessionControl was closed");
  }
}
