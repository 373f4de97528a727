package dev.sessioncontrol.nativestore.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.support.internal.Refs;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.UUID;

/** The grammar of a conversation's name, which is its id and the stem of its files. */
public final class NativeIds {
  // With the longest suffix, a file name still fits the usual 255 bytes.
  private static final int LONGEST_BYTES = 230;

  private NativeIds() {}

  public static SessionRef ref(String name) {
    return SessionRef.of(HarnessId.SUPERCODE, name);
  }

  /**
   * Makes up a name. It has no hyphen, since supercode takes digits after the last one for a time.
   */
  public static String fresh() {
    return "chat_" + UUID.randomUUID().toString().replace("-", "").substring(0, 20);
  }

  public static SessionRef check(SessionRef ref) {
    if (!ref.harness().equals(HarnessId.SUPERCODE)) {
      throw Checks.badArgument(ref + " is not a conversation of the native store.");
    }
    return Refs.check(
        ref,
        NativeIds::isValid,
        "a file name of at most "
            + LONGEST_BYTES
            + " bytes that this JVM's locale can spell, with no slash");
  }

  static boolean isValid(String name) {
    try {
      return !name.isEmpty()
          && !name.equals(".")
          && !name.equals("..")
          && !name.contains("/")
          && !name.contains("\\")
          && name.strip().equals(name)
          && !Text.hasControl(name)
          && name.getBytes(UTF_8).length <= LONGEST_BYTES
          && Path.of(name).getRoot() == null;
    } catch (InvalidPathException e) {
      return false;
    }
  }
}
