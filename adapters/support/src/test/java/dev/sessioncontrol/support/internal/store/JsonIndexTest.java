package dev.sessioncontrol.support.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.support.internal.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonIndexTest {
  @TempDir Path folder;
  private final List<String> visited = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void givesTheWantedFieldsOfTheWantedEntries(String encoding) throws IOException {
    String text = "\uFEFF{'a':{'n':'é','bulk':[1]},'unwanted':{'n':{}},'b':{}}";

    assertThat(read(text, Charset.forName(encoding))).isTrue();
    assertThat(visited).containsExactly("a {\"n\":\"é\"}", "b {}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{'a':{}", "{'a':{'n':", "{'unwanted':[", "{}{}"})
  void whatIsNotOneObjectIsNotTakenForEmpty(String text) throws IOException {
    assertThat(read(text, UTF_8)).isFalse();
  }

  private boolean read(String text, Charset charset) throws IOException {
    return JsonIndex.forEach(
        Files.writeString(folder.resolve("index"), text.replace('\'', '"'), charset),
        key -> !key.equals("unwanted"),
        field -> !field.equals("bulk"),
        (key, entry) -> visited.add(key + " " + Json.write(entry)));
  }
}
