package dev.sessioncontrol.openclaw.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads settings from {@code openclaw.json}, which is JSON5. No error repeats any of its text. */
final class Config {
  private static final int LONGEST_FILE = 8 * 1024 * 1024;
  private static final int DEEPEST_INCLUDE = 10;
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{([A-Z_][A-Z0-9_]*)}");
  private static final JsonFactory JSON5 =
      JsonFactory.builder()
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
              JsonReadFeature.ALLOW_SINGLE_QUOTES,
              JsonReadFeature.ALLOW_TRAILING_COMMA,
              JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
              JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
              JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
              JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
              JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS,
              JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  // Jackson has no switch for hexadecimal numbers. Strings and comments are matched to be skipped.
  private static final Pattern HEXADECIMAL =
      Pattern.compile(
          "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|//[^\\n"
              + "]*+|/\\*.*?\\*/|\\b0[xX](\\p{XDigit}++)\\b",
          Pattern.DOTALL);

  private final Path file;
  private final JsonNode root;
  private final OpenClawVariables variables;

  /** Reads a file. One that is not there sets nothing. */
  Config(Path file, OpenClawVariables variables) {
    this.file = file;
    this.root = parse(file).orElseGet(Json::object);
    this.variables = variables;
  }

  boolean isRemote() {
    return text("gateway", "mode").equals(Optional.of("remote"));
  }

  /** Returns a setting with its variables filled in. It counts as unset if one of them is. */
  Optional<String> text(String... names) {
    JsonNode value = lookUp(root, List.of(names), file, 0);
    if (value.path("source").asText().equals("env")) {
      return variables.get(value.path("id").asText());
    }
    String text = value.asText("").strip();
    if (text.isEmpty()
        || REFERENCE
            .matcher(text)
            .results()
            .anyMatch(name -> variables.get(name.group(1)).isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        REFERENCE
            .matcher(text)
            .replaceAll(
                name -> Matcher.quoteReplacement(variables.get(name.group(1)).orElseThrow())));
  }

  /**
   * An object's own setting overrules those of the files that it includes, and a later file an
   * earlier.
   */
  private static JsonNode lookUp(JsonNode node, List<String> names, Path source, int depth) {
    if (names.isEmpty() || !node.isObject()) {
      return names.isEmpty() ? node : MissingNode.getInstance();
    }
    JsonNode found = lookUp(node.path(names.get(0)), names.subList(1, names.size()), source, depth);
    List<String> includes = includes(node.path("$include"));
    for (int i = includes.size() - 1; i >= 0 && found.isMissingNode(); i--) {
      if (depth == DEEPEST_INCLUDE) {
        throw StoreErrors.unreadable(source, "its includes are circular or too deep", null);
      }
      Path included = source.resolveSibling(includes.get(i));
      JsonNode content =
          parse(included)
              .orElseThrow(
                  () -> StoreErrors.unreadable(source, "a file that it includes is missing", null));
      found = lookUp(content, names, included, depth + 1);
    }
    return found;
  }

  private static List<String> includes(JsonNode directive) {
    return directive.isTextual()
        ? List.of(directive.textValue())
        : directive.valueStream().map(JsonNode::asText).toList();
  }

  private static Optional<JsonNode> parse(Path file) {
    Optional<JsonNode> parsed = StoreFiles.readText(file, LONGEST_FILE).map(Config::parseJson5);
    if (parsed.isPresent() && !parsed.get().isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON5 object. Run `openclaw doctor`", null);
    }
    return parsed;
  }

  private static JsonNode parseJson5(String text) {
    String decimal =
        HEXADECIMAL
            .matcher(text)
            .replaceAll(
                token ->
                    token.group(1) == null ? "$0" : new BigInteger(token.group(1), 16).toString());
    try (JsonParser parser = JSON5.createParser(decimal)) {
      return Json.readOne(parser, key -> true);
    } catch (IOException e) {
      // Dropped, because it quotes the file, which holds secrets.
      return MissingNode.getInstance();
    }
  }
}
