package dev.sessioncontrol.supervisor.internal;

import static java.util.stream.Collectors.joining;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks sessions' ids and names, and makes up the default names. */
public final class Names {
  private static final Pattern ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  // tmux would rewrite a dot or a colon, and expand a hash sign.
  private static final Pattern NAME =
      Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_ -]{0,63}(?<! )");
  private static final int LONGEST_FOLDER_PART = 40;

  private Names() {}

  /** Reads an id. {@link UUID#fromString} alone would take {@code 1-1-1-1-1}. */
  static Optional<UUID> id(String text) {
    return ID.matcher(text).matches() ? Optional.of(UUID.fromString(text)) : Optional.empty();
  }

  public static String checked(String name) {
    if (!NAME.matcher(name).matches() || id(name).isPresent()) {
      throw Checks.badArgument(
          Text.quoted(name)
              + " cannot be a session's name. Use up to 64 letters, digits, spaces, hyphens and"
              + " underscores, starting with a letter or a digit, and not a UUID.");
    }
    return name;
  }

  static String derived(UUID id, @Nullable Path projectPath) {
    Path folder = projectPath == null ? null : projectPath.getFileName();
    if (folder == null) {
      return "tm-" + shortId(id);
    }
    String plain = folder.toString().replaceAll("[^\\p{L}\\p{M}\\p{N}_-]", "-");
    int kept = Math.min(LONGEST_FOLDER_PART, plain.codePointCount(0, plain.length()));
    return "tm-" + plain.substring(0, plain.offsetByCodePoints(0, kept));
  }

  static String shortId(UUID id) {
    return id.toString().substring(0, 8);
  }

  /** Returns {@code SessionStart} for {@code SESSION_START}. */
  public static String pascalCase(Enum<?> constant) {
    return Stream.of(constant.name().split("_"))
        .map(word -> word.charAt(0) + word.substring(1).toLowerCase(Locale.ROOT))
        .collect(joining());
  }
}
