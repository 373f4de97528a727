package dev.sessioncontrol.json.internal;

/** Input that is not JSON, or not of the wanted shape. The message never repeats a value. */
public final class MalformedJson extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedJson(String cause) {
    super(cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
