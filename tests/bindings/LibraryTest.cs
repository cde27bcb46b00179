// The C# library as a game uses it. It runs under .NET and under Mono, with no test framework to fetch.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Samestep;

static class LibraryTest
{
    enum Mood { Calm, Angry }

    struct Unit
    {
        public BodyId Body;
        public Mood Mood;
        public FixedVec3? Target;
        public float Heat;
    }

    sealed class Army
    {
        public readonly List<Unit> Units = new List<Unit>();
        public string Name = "Zürich";
        public SeededRandom Random;
        [NonSerialized] public object Picture = new object();

        public int Gold { get; set; }
    }

    struct Tally : IFields
    {
        public int Gold;

        public void ListFields(Fields fields) => fields.Add("gold", ref Gold);
    }

    static readonly Collider[] Ball = { new Collider { Shape = Shape.Sphere(0.5) } };

    static void Expect(bool holds, string what)
    {
        if (!holds) throw new InvalidOperationException(what);
    }

    static T Thrown<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }
        throw new InvalidOperationException($"no {typeof(T).Name}");
    }

    static World Yard(NumberPath math, out BodyId ball)
    {
        var world = World.Create(math);
        world.Add(new BodyDef { Motion = Motion.Static, Colliders = new[] { new Collider { Shape = Shape.Plane } } });
        ball = world.Add(new BodyDef { Name = "bäll", Position = new Vec3(0, 3, 0), Mass = 2, Colliders = Ball, ContactEvents = true });
        return world;
    }

    public static void ABallLandsAndIsFoundByARay(NumberPath math)
    {
        using var world = Yard(math, out var ball);
        for (int tick = 0; tick < 120; tick++) world.Step();
        var hit = world.CastRay(new Ray { Origin = new Vec3(0, 5, 0), Direction = new Vec3(0, -1, 0) }).Value;
        Expect(hit.Body == ball && Math.Abs(hit.Distance - 4) < 0.01, "the ray");
        Expect(world.Name(ball) == "bäll" && world.Definition(ball).Colliders[0].Material.Density == 1000, "the definition");
        world.Remove(ball);
        Expect(Thrown<SamestepException>(() => world.Wake(ball)).Code == ErrorCode.StaleHandle, "the code");
    }

    public static void FieldsRollBackAndAreSavedByName(NumberPath math)
    {
        using var world = Yard(math, out var ball);
        var army = new Army { Gold = -5, Units = { new Unit { Body = ball, Mood = Mood.Angry, Target = new FixedVec3(1, 2, 3), Heat = 0.1f } } };
        var first = army.Units[0];
        world.AddState("army", army);
        using var start = world.Save();
        byte[] saved = world.ExportState();
        (army.Gold, army.Name, army.Units[0]) = (9, "Bern", default);
        army.Units.Add(default);
        world.Restore(start);
        Expect(army.Gold == -5 && army.Name == "Zürich" && army.Units.Single().Equals(first), "the rollback");

        using var other = World.Create(math);
        var tally = other.AddState("army", new Tally());
        Expect(other.ImportState(saved).Removed.Contains("army.units") && tally.Value.Gold == -5, "the patch");
        Thrown<NotSupportedException>(() => other.AddState("set", new HashSet<int>()));
    }

    public static void ASyncTestFindsUnregisteredStateAndAThrowPassesThrough(NumberPath math)
    {
        using var world = Yard(math, out var ball);
        int hidden = 0;
        var result = world.SyncTest(inputs =>
        {
            world.ApplyForce(ball, new Vec3(hidden++, 0, 0));
            world.Step(inputs);
        });
        Expect(result.FirstBadTick != null && result.Differences[0].Body == "bäll", "the difference");
        ulong before = world.Hash;
        Thrown<FormatException>(() => world.Play(inputs =>
        {
            world.Step(inputs);
            throw new FormatException();
        }, default));
        Expect(world.Hash == before, "the undone tick");
    }

    public static void AMatchMakesNoGarbageAndHoldsItsWorld(NumberPath math)
    {
        var network = new SimulatedNetwork(1, new Conditions { Delay = 0.05 });
        var peers = Enumerable.Range(0, 2).Select(seat =>
        {
            var world = Yard(math, out var ball);
            var army = world.AddState("army", new Army { Units = { default } }).Value;
            var input = new byte[1];
            var options = new PeerOptions { Seats = new[] { (uint)seat }, Input = (player, tick) => { input[0] = (byte)(tick / 9); return input; } };
            void Tick(Inputs inputs)
            {
                world.ApplyForce(ball, new FixedVec3(Fixed.Sin(inputs[1].IsEmpty ? 0 : inputs[1][0]), 0, army.Random.UniformFixed()));
                world.Step(inputs);
                army.Gold += world.Events.Length + world.CastRayAll(new Ray { Origin = new Vec3(0, 9, 0), Direction = new Vec3(0, -1, 0) }).Length;
            }
            return (world, line: network.Endpoint((ulong)seat), match: seat == 0 ? Match.Host(world, Tick, options) : Match.Join(world, Tick, options, 0));
        }).ToArray();

        long allocated = 0;
        for (int frame = 0; frame < 600; frame++)
        {
            if (frame == 300) allocated = GC.GetAllocatedBytesForCurrentThread();
            network.Advance(1 / 60.0);
            foreach (var (_, line, match) in peers) match.Update(line, network.Now);
        }
        allocated = GC.GetAllocatedBytesForCurrentThread() - allocated;
        Expect(allocated == 0, $"{allocated} bytes of garbage");
        foreach (var (world, line, match) in peers)
        {
            Expect(match.Status == MatchStatus.Playing && match.ConfirmedTick > 500 && match.Stats.Rollbacks > 0, "the match");
            Expect(Thrown<SamestepException>(world.Dispose).Code == ErrorCode.WrongMoment, "the world in use");
            foreach (IDisposable each in new NativeObject[] { match, line, world }) each.Dispose();
            Thrown<ObjectDisposedException>(() => world.Step());
        }
        network.Dispose();
    }

    public static void ARuleDropsAContactAndItsReplayVerifies(NumberPath math)
    {
        using var world = Yard(math, out var ball);
        world.SetDecidesContacts(ball, true);
        world.SetContactRule((ref PendingContact contact) => contact.Enabled = false);
        world.StartRecording();
        for (int tick = 0; tick < 90; tick++) world.Step();
        using var replay = World.FromReplay(world.FinishRecording());
        Expect(replay.Verify() && replay.Position(ball).Y < -1, "the fall");
    }

    public static void TheMathsIsRight(NumberPath math)
    {
        var turned = math == NumberPath.Float
            ? Vec3.Cross(new Vec3(1, 0, 0), Quat.Rotate(Quat.FromAxisAngle(new Vec3(0, 1, 0), Float.Acos(0)), new Vec3(2, 0, 0)))
            : FixedVec3.Cross(new FixedVec3(1, 0, 0), FixedQuat.Rotate(FixedQuat.FromAxisAngle(new FixedVec3(0, 1, 0), Fixed.Pi / 2), new FixedVec3(2, 0, 0)));
        Expect(Vec3.Length(turned - new Vec3(0, 2, 0)) < 1e-7, "the turn");
        // The first output of SplitMix64 from zero.
        Expect(new SeededRandom(0).Next() == 0xe220a8397b1dcdaf, "the generator");
    }

    static void Main()
    {
        foreach (var test in typeof(LibraryTest).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            foreach (var math in new[] { NumberPath.Fixed, NumberPath.Float }) test.Invoke(null, new object[] { math });
            Console.WriteLine("passed: " + test.Name);
        }
    }
}
