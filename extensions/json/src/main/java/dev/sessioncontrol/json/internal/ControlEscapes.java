package dev.sessioncontrol.json.internal;

import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import com.fasterxml.jackson.core.io.SerializedString;
import java.util.HexFormat;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** JSON allows these raw, but terminals obey them and some readers end a line at them. */
final class ControlEscapes extends CharacterEscapes {
  private static final long serialVersionUID = 1L;
  private static final int DELETE = 0x7F;

  private final transient IntPredicate escaped;

  /** Takes the characters beyond ASCII that are escaped. */
  ControlEscapes(IntPredicate escaped) {
    this.escaped = escaped;
  }

  @Override
  public int[] getEscapeCodesForAscii() {
    int[] codes = standardAsciiEscapesForJSON();
    codes[DELETE] = ESCAPE_STANDARD;
    return codes;
  }

  @Override
  public @Nullable SerializableString getEscapeSequence(int character) {
    return escaped.test(character)
        ? new SerializedString("\\u" + HexFormat.of().withUpperCase().toHexDigits((char) character))
        : null;
  }
}
