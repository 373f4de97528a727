package dev.sessioncontrol.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.server.HttpBinding;
import dev.sessioncontrol.server.SessionServer;
import dev.sessioncontrol.testkit.InMemoryHarness;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostsFileTest {
  @TempDir Path folder;

  private HostsFile read(String json, Map<String, String> environment) throws IOException {
    return HostsFile.read(
        Files.writeString(folder.resolve("hosts.json"), json.replace('\'', '"')), environment);
  }

  @Test
  @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it needs sh and a server on a socket")
  void everyWayToAHostHoweverTheFilesWereSaved() throws IOException {
    try (SessionControl local =
            LocalSessionControl.builder()
                .environment(Map.of())
                .adapters(InMemoryHarness.of(HarnessId.CODEX))
                .build();
        SessionServer server = SessionServer.builder(local).build()) {
      URI url = server.listen(HttpBinding.builder(Served.LOOPBACK, Served.TOKEN).build());
      server.listen(folder.resolve("s"));
      Files.writeString(folder.resolve("token"), "\uFEFF" + Served.TOKEN + "\r\n");
      HostsFile file =
          read(
              String.join(
                  "\r\n",
                  "\uFEFF{'version':1,'hosts':[",
                  "{'name':'socket','socket':'s','timeout_ms':60000},",
                  "{'name':'file','url':'" + url + "/','token_file':'~/token'},",
                  "{'name':'env','url':'" + url + "','token_env':'TOKEN'},",
                  "{'name':'unset','url':'" + url + "','token_env':'OTHER'},",
                  "{'name':'command','command':['/bin/sh','-c','echo $TOKEN > ~/ran']}]}"),
              Map.of("HOME", folder.toString(), "TOKEN", Served.TOKEN));

      try (Catalog catalog = Catalog.builder().hosts(file).build()) {
        assertThat(catalog.list(CatalogQuery.builder().build()).hosts())
            .extracting(HostPage::toString)
            .containsExactly(
                "command: UNREACHABLE",
                "env: 0 sessions",
                "file: 0 sessions",
                "socket: 0 sessions",
                "unset: UNAUTHORIZED");
        assertThatThrownBy(catalog.host("unset")::harnesses)
            .hasMessageContaining("token_env names is not set");
      }
      assertThat(folder.resolve("ran")).hasContent(Served.TOKEN);
      assertThatThrownBy(() -> file.host("nobody")).hasMessageContaining("It has [command, env,");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'hosts':[]} | version is missing",
        "{'version':2,'machines':[]} | it has version 2, and this release reads 1",
        "{'version':1,'hosts':[],} | it is not JSON (line 1",
        "{'name':'a'} | host 1: it needs exactly one of",
        "{'name':'a','socket':'s','url':'u'} | exactly one of",
        "{'name':'a','command':'ssh a'} | command must be a list",
        "{'name':'a','command':[]} | must start with a program",
        "{'name':'a b','socket':'s'} | is not a host id",
        "{'name':'local','socket':'s'} | this host's",
        "{'name':'a','socket':'s'},{'name':'A','socket':'t'} | host 2: the name 'A' is taken",
        "{'name':'a','socket':'s','token':'secret'} | 'token' is not known here",
        "{'name':'a','url':'http://localhost'} | either token_env or token_file",
        "{'name':'a','url':'http://u:secret@localhost','token_env':'T'} | no user, password"
      })
  void aFaultIsNamed(String text, String cause) {
    String json = text.startsWith("{'name'") ? "{'version':1,'hosts':[" + text + "]}" : text;

    assertThatThrownBy(() -> read(json, Map.of()))
        .isInstanceOf(SessionControlException.class)
        .hasMessageContainingAll("hosts.json", cause)
        .hasMessageNotContaining("secret");
  }
}
