package dev.sessioncontrol.supervisor;

import dev.sessioncontrol.supervisor.internal.Keys;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thing to type into a pane: a key, or some text. The caller says which, so text is never taken
 * for a key's name.
 *
 * @since 0.2.0
 */
public final class PaneInput {
  private final boolean isKey;
  private final String value;

  private PaneInput(boolean isKey, String value) {
    this.isKey = isKey;
    this.value = value;
  }

  /**
   * Returns a press of a key. An unknown one is {@code BAD_ARGUMENT}.
   *
   * @param name in any case, {@code Up}, {@code Down}, {@code Left}, {@code Right}, {@code Home},
   *     {@code End}, {@code PageUp}, {@code PageDown}, {@code Enter}, {@code Newline}, {@code
   *     Escape}, {@code Tab}, {@code Shift-Tab}, {@code Space}, {@code Backspace}, {@code Delete}
   *     or {@code Ctrl-A} to {@code Ctrl-Z}; or one visible ASCII character, such as a menu's
   *     {@code y}. {@code Newline} is Ctrl-J, with which agents start a prompt's next line.
   */
  public static PaneInput key(String name) {
    return new PaneInput(true, Keys.checkedName(name));
  }

  /**
   * Returns text that is pasted, with no Enter. Unless it is one line of 1 to 65,536 characters,
   * none of them a control character, it is {@code BAD_ARGUMENT}.
   */
  public static PaneInput text(String text) {
    return new PaneInput(false, Keys.checkedText("text", text));
  }

  public boolean isKey() {
    return isKey;
  }

  /** Returns the text, or the key's name as {@link #key} lists it. */
  public String value() {
    return value;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PaneInput that && isKey == that.isKey && value.equals(that.value);
  }

  @Override
  public int hashCode() {
    return Objects.hash(isKey, value);
  }

  /** Leaves out text. */
  @Override
  public String toString() {
    return "PaneInput[" + (isKey ? value : value.length() + " characters") + "]";
  }
}
