package dev.sessioncontrol.server;

import static java.util.Objects.requireNonNull;

/**
 * An error of a {@link ServerMethod}. HTTP answers the status and {@code {"error": text}}; JSON-RPC
 * answers the code, with the same text as its message.
 */
public final class MethodException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int httpStatus;
  private final int rpcCode;

  private MethodException(int httpStatus, int rpcCode, String text) {
    super(requireNonNull(text, "text"));
    if (httpStatus < 400 || httpStatus > 599) {
      throw new IllegalArgumentException(httpStatus + " is not the HTTP status of an error.");
    }
    this.httpStatus = httpStatus;
    this.rpcCode = rpcCode;
  }

  /**
   * Returns an error whose text is sent to the caller as it is.
   *
   * @param httpStatus from 400 to 599
   */
  public static MethodException of(int httpStatus, int rpcCode, String text) {
    return new MethodException(httpStatus, rpcCode, text);
  }

  /** Returns 400 and -32602, with the text {@code params do not decode: } and then the cause. */
  public static MethodException badParams(String cause) {
    return of(400, -32602, "params do not decode: " + cause);
  }

  public int httpStatus() {
    return httpStatus;
  }

  public int rpcCode() {
    return rpcCode;
  }

  /** Returns the text that the caller is sent. */
  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
