package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a pane shows. */
public final class PaneOutput {
  /** What is at an agent's prompt. */
  public enum InputBox {
    /** Nothing. */
    EMPTY,
    /** Dim text that the agent offers, and that nobody typed. */
    SUGGESTION,
    /** Text that was typed and not sent. A command would be added to it. */
    DRAFT
  }

  private final String text;
  private final @Nullable InputBox inputBox;

  private PaneOutput(String text, @Nullable InputBox inputBox) {
    this.text = requireNonNull(text, "text");
    this.inputBox = inputBox;
  }

  /** Returns a pane's text with its input box, or with {@code null} if it shows none. */
  public static PaneOutput of(String text, @Nullable InputBox inputBox) {
    return new PaneOutput(text, inputBox);
  }

  /** Returns the lines, without colours. */
  public String text() {
    return text;
  }

  /** Returns nothing if there is no pane, or no prompt can be made out in it. */
  public Optional<InputBox> inputBox() {
    return Optional.ofNullable(inputBox);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PaneOutput that && text.equals(that.text) && inputBox == that.inputBox;
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, inputBox);
  }

  /** Leaves out the text. */
  @Override
  public String toString() {
    return "PaneOutput[" + text.length() + " characters]";
  }
}
