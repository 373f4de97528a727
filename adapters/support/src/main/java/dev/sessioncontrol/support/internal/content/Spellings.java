package dev.sessioncontrol.support.internal.content;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.internal.Text;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Says in which ways a store may spell a character of a {@linkplain Text#fold folded} phrase. */
final class Spellings {
  /**
   * The first and last of each range in which Unicode has characters that fold in an irregular way.
   */
  private static final int[] IRREGULAR_RANGES = {0x80, 0x2400, 0xF900, 0xFB4F, 0x2F800, 0x2FA1D};

  /**
   * For a character, those others that become it, or start with it, beside its capital. The Kelvin
   * sign is one of k's.
   */
  private static final Map<Integer, List<Integer>> IRREGULAR = irregular();

  /** Writing a tool's arguments as JSON again may shorten an escape to one of these letters. */
  private static final Map<Integer, String> LONG_ESCAPES =
      Map.of(
          (int) 'b', "0008", (int) 't', "0009", (int) 'n', "000a", (int) 'f', "000c", (int) 'r',
          "000d");

  private Spellings() {}

  /**
   * Returns whether a character can be a part of a word that is looked for. Readers add and drop
   * spaces and punctuation, and accents have too many spellings.
   */
  static boolean isOfAWord(int character) {
    return character == '_'
        || (Character.isLetterOrDigit(character)
            && (isHangul(character)
                || Normalizer.isNormalized(Character.toString(character), Normalizer.Form.NFD)));
  }

  /**
   * Returns the bytes of each spelling: in either case, composed or not, and as it is or as a JSON
   * escape.
   */
  static List<byte[]> of(int character) {
    Set<String> forms = new LinkedHashSet<>();
    List<Integer> sources = new ArrayList<>(List.of(character, Character.toUpperCase(character)));
    sources.addAll(IRREGULAR.getOrDefault(character, List.of()));
    for (int source : sources) {
      String parts = Normalizer.normalize(Character.toString(source), Normalizer.Form.NFD);
      forms.addAll(withEscapes(Character.toString(source)));
      for (int composed = 0; composed < parts.length(); composed++) {
        forms.addAll(
            withEscapes(Text.compose(parts.substring(0, composed)) + parts.substring(composed)));
      }
    }
    Optional.ofNullable(LONG_ESCAPES.get(character)).ifPresent(forms::add);
    return forms.stream().map(form -> form.getBytes(UTF_8)).toList();
  }

  /** An escape has a second backslash where JSON is stored within a string. */
  private static List<String> withEscapes(String text) {
    if (text.isEmpty()) {
      return List.of("");
    }
    int length = Character.charCount(text.codePointAt(0));
    StringBuilder escape = new StringBuilder();
    for (int i = 0; i < length; i++) {
      escape.append("\\u").append(HexFormat.of().toHexDigits(text.charAt(i)));
    }
    List<String> forms = new ArrayList<>();
    for (String rest : withEscapes(text.substring(length))) {
      forms.add(text.substring(0, length) + rest);
      forms.add(escape + rest);
      forms.add(escape.toString().replace("\\", "\\\\") + rest);
    }
    return forms;
  }

  private static boolean isHangul(int character) {
    return character >= 0xAC00 && character <= 0xD7A3;
  }

  private static Map<Integer, List<Integer>> irregular() {
    Map<Integer, List<Integer>> sources = new HashMap<>();
    for (int range = 0; range < IRREGULAR_RANGES.length; range += 2) {
      for (int source = IRREGULAR_RANGES[range]; source <= IRREGULAR_RANGES[range + 1]; source++) {
        int folded = Text.fold(Character.toString(source)).codePointAt(0);
        if (source != folded && source != Character.toUpperCase(folded)) {
          sources.computeIfAbsent(folded, key -> new ArrayList<>()).add(source);
        }
      }
    }
    return Map.copyOf(sources);
  }
}
