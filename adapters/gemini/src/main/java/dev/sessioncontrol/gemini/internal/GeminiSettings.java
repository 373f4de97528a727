package dev.sessioncontrol.gemini.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sessioncontrol.host.internal.process.Platform;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings that Gemini CLI would go by if it were started in a folder. */
final class GeminiSettings {
  /** A setting, and the file that has the last word on it. */
  record Setting(String text, Path file) {}

  private record Layer(Path file, JsonNode values) {}

  private static final int LARGEST = 4 * 1024 * 1024;
  private static final Pattern STRING_OR_COMMENT =
      Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")|//[^\\n]*|/\\*.*?\\*/", Pattern.DOTALL);
  private static final Pattern VARIABLE = Pattern.compile("\\$(?:(\\w+)|\\{(\\w+)(?::-([^}]*))?})");

  private final HarnessContext context;
  private final GeminiHome home;

  /** The one that outranks the others comes first. */
  private final List<Layer> layers = new ArrayList<>();

  GeminiSettings(GeminiHome home, String workingFolder) {
    this.context = home.context();
    this.home = home;
    Path system =
        context
            .pathVariable("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
            .orElseGet(GeminiSettings::systemFile);
    addIfOnlyRootCanChange(system);
    int projectRank = layers.size();
    layers.add(read(usersFile()));
    addIfOnlyRootCanChange(
        context
            .pathVariable("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
            .orElseGet(() -> system.resolveSibling("system-defaults.json")));
    Path project = Folders.real(StoreFiles.path(workingFolder));
    if (isTrusted(project)) {
      layers.add(projectRank, read(project.resolve(".gemini/settings.json")));
    }
  }

  Path usersFile() {
    return home.folder().resolve("settings.json");
  }

  /** Returns the setting at a JSON pointer, with variables filled in. */
  Optional<Setting> get(String pointer) {
    return layers.stream()
        .filter(
            layer ->
                layer.values().at(pointer).isValueNode() && !layer.values().at(pointer).isNull())
        .findFirst()
        .map(layer -> new Setting(expand(layer.values().at(pointer).asText()), layer.file()));
  }

  /** Returns whether a setting that is on by default is still on. */
  boolean isOn(String pointer) {
    return get(pointer).filter(setting -> setting.text().equalsIgnoreCase("false")).isEmpty();
  }

  private String expand(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    context
                        .variable(Objects.requireNonNullElse(found.group(1), found.group(2)))
                        .orElse(Objects.requireNonNullElse(found.group(3), found.group()))));
  }

  /** Of the rules that cover a folder, the one with the longest path counts. */
  private boolean isTrusted(Path project) {
    String forced = context.variable("GEMINI_CLI_TRUST_WORKSPACE").orElse("");
    if (forced.equals("false")
        || context.variable("GEMINI_RESTRICTED_MODE").orElse("").equals("true")) {
      return false;
    }
    if (forced.equals("true") || !isOn("/security/folderTrust/enabled")) {
      return true;
    }
    Path rules =
        context
            .pathVariable("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
            .orElseGet(() -> home.folder().resolve("trustedFolders.json"));
    return read(rules).values().properties().stream()
        .filter(rule -> project.startsWith(covered(rule.getKey(), rule.getValue().asText())))
        .max(Comparator.comparingInt(rule -> rule.getKey().length()))
        .filter(rule -> rule.getValue().asText().startsWith("TRUST_"))
        .isPresent();
  }

  private static Path covered(String path, String level) {
    Path named = StoreFiles.path(path);
    return Folders.real(
        level.equals("TRUST_PARENT")
            ? Objects.requireNonNullElse(named.getParent(), named)
            : named);
  }

  /** Gemini CLI passes over a machine's file that another user could have written. */
  private void addIfOnlyRootCanChange(Path file) {
    if (StoreFiles.exists(file)
        && Stream.iterate(Folders.real(file), Objects::nonNull, Path::getParent)
            .allMatch(GeminiSettings::isRootsAlone)) {
      layers.add(read(file));
    }
  }

  private static boolean isRootsAlone(Path path) {
    try {
      return Files.getAttribute(path, "unix:uid").equals(0)
          && Collections.disjoint(
              Files.getPosixFilePermissions(path),
              Set.of(PosixFilePermission.GROUP_WRITE, PosixFilePermission.OTHERS_WRITE));
    } catch (UnsupportedOperationException e) {
      return true;
    } catch (IOException e) {
      throw StoreErrors.unreadable(path, e);
    }
  }

  private static Path systemFile() {
    return Path.of(
        switch (Platform.current()) {
          case MAC -> "/Library/Application Support/GeminiCli";
          case WINDOWS -> "C:\\ProgramData\\gemini-cli";
          case UNIX -> "/etc/gemini-cli";
        },
        "settings.json");
  }

  private static Layer read(Path file) {
    String text = StoreFiles.readText(file, LARGEST).orElse("{}");
    JsonNode values = Json.parse(STRING_OR_COMMENT.matcher(text).replaceAll("$1"));
    if (!values.isObject()) {
      throw StoreErrors.unreadable(file, "it is not a JSON object", null);
    }
    return new Layer(file, values);
  }
}
