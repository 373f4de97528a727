package dev.sessioncontrol.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.server.HttpBinding;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve --http}. The token is never an argument, which anyone can read. */
final class HttpOptions {
  private static final Pattern ADDRESS = Pattern.compile("(\\[.+]|[^:]+):([0-9]{1,5})");
  private static final int LARGEST_TOKEN = 4096;

  @Option(
      names = "--http",
      paramLabel = "HOST:PORT",
      description = "Over HTTP, with the token in " + ServeCommand.TOKEN_VARIABLE + ".")
  private @Nullable String address;

  @Option(names = "--token-file", paramLabel = "FILE", description = "Read the token from here.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--beyond-loopback",
      description = "Allow an address that other machines can reach. Nothing is encrypted.")
  private boolean beyondLoopback;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      description = "Accept this name in the Host header. May be repeated.")
  private List<String> hostNames = List.of();

  String address() {
    return String.valueOf(address);
  }

  Optional<HttpBinding> binding(Optional<String> tokenOfEnvironment) {
    if (address == null) {
      if (tokenFile != null || beyondLoopback || !hostNames.isEmpty()) {
        throw Cli.invalid("--token-file, --beyond-loopback and --allow-host need --http.");
      }
      return Optional.empty();
    }
    Matcher parts = ADDRESS.matcher(address.strip());
    if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
      throw Cli.invalid("--http needs HOST:PORT, such as 127.0.0.1:7880 or [::1]:7880.");
    }
    String token =
        Optional.ofNullable(tokenFile)
            .map(HttpOptions::read)
            .or(() -> tokenOfEnvironment)
            .filter(text -> !text.isBlank())
            .orElseThrow(
                () ->
                    Cli.invalid(
                        "HTTP needs a token, on loopback too. Set "
                            + ServeCommand.TOKEN_VARIABLE
                            + ", or give --token-file."));
    HttpBinding.Builder binding =
        HttpBinding.builder(
                new InetSocketAddress(parts.group(1), Integer.parseInt(parts.group(2))), token)
            .beyondLoopback(beyondLoopback);
    hostNames.forEach(binding::allowHost);
    return Optional.of(binding.build());
  }

  private static String read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_TOKEN + 1);
      if (bytes.length > LARGEST_TOKEN) {
        throw Cli.invalid(file + " is too large to be a token.");
      }
      return new String(bytes, UTF_8).replace("\uFEFF", "");
    } catch (IOException e) {
      throw Cli.invalid("The token file " + file + " does not exist, or cannot be read.");
    }
  }
}
