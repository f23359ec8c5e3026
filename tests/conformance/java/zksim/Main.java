package zksim;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.zookeeper.Version;
import org.apache.zookeeper.jmx.MBeanRegistry;
import org.apache.zookeeper.jmx.ZKMBeanInfo;
import org.apache.zookeeper.util.ServiceUtils;

/**
 * Plays the scenarios on standard input on real ZooKeeper, several at once. It first prints ZooKeeper's
 * version, then one line for each scenario, in their order: "played" and the scenario with what happened as
 * its expectations, or "unplayable" or "failed" and the reason.
 */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws IOException {
        shareTheProcess();
        PrintStream out = new PrintStream(System.out, true, UTF_8);
        out.println(Version.getVersion().split("-")[0]);

        ExecutorService players = Executors.newFixedThreadPool(Integer.parseInt(args[0]));
        CompletableFuture<Void> printed = CompletableFuture.completedFuture(null);
        MappingIterator<JsonNode> scenarios = Json.MAPPER.readerFor(JsonNode.class).readValues(System.in);
        while (scenarios.hasNextValue()) {
            JsonNode scenario = scenarios.nextValue();
            CompletableFuture<String> answer = CompletableFuture.supplyAsync(() -> answer(scenario), players);
            printed = printed.thenAcceptBothAsync(answer, (before, line) -> out.println(line));
        }
        printed.join();
        System.exit(0);
    }

    @SuppressWarnings("try") // nothing interrupts this thread
    private static String answer(JsonNode scenario) {
        try (Play play = new Play(scenario)) {
            return "played " + play.record();
        } catch (Unplayable e) {
            return "unplayable " + e.getMessage();
        } catch (Exception | LinkageError e) {
            return "failed " + e.toString().replace('\n', ' ');
        }
    }

    /** Many servers live here, so none may end the process, and their JMX names would collide. */
    private static void shareTheProcess() {
        ServiceUtils.setSystemExitProcedure(ServiceUtils.LOG_ONLY);
        MBeanRegistry.setInstance(new MBeanRegistry() {
            @Override
            public void register(ZKMBeanInfo bean, ZKMBeanInfo parent) {}

            @Override
            public void unregister(ZKMBeanInfo bean) {}
        });
    }
}
