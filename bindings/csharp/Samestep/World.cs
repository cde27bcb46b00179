using System;

namespace Samestep
{
    /// <summary>Holds a part of the game's registered state.</summary>
    public sealed class State<T>
    {
        public T Value;
    }

    public sealed unsafe partial class World
    {
        /// <summary>From a scene, a .glb or a self-contained .gltf. Each step then applies the scene's commands first.</summary>
        public static World FromScene(ReadOnlySpan<byte> scene, NumberPath? math = null)
        {
            IntPtr world;
            fixed (byte* data = scene) Native.Check(Native.ss_world_from_scene(data, (UIntPtr)scene.Length, (int?)math ?? -1, out world));
            return new World(world);
        }

        /// <summary>A world that plays a replay. Move through it with <c>Seek</c>.</summary>
        public static World FromReplay(ReadOnlySpan<byte> replay)
        {
            IntPtr world;
            fixed (byte* data = replay) Native.Check(Native.ss_replay_open(data, (UIntPtr)replay.Length, out world));
            return new World(world);
        }

        /// <summary>Any command of the scene format, as JSON.</summary>
        public void Command(string json)
        {
            using var scope = Arena.Enter();
            Native.Check(Native.ss_world_command(AddressOf(this), Native.StoreText(json)));
        }

        /// <summary>16 floats for each body, column by column. <c>scales</c> is empty, or has three for each.</summary>
        public void WriteMatrices(ReadOnlySpan<BodyId> bodies, Span<float> matrices, ReadOnlySpan<float> scales = default, Vec3 origin = default)
        {
            if (matrices.Length / 16 < bodies.Length || (!scales.IsEmpty && scales.Length / 3 < bodies.Length))
                throw new ArgumentException("Each body needs 16 floats in matrices and 3 in scales.");
            fixed (BodyId* handles = bodies)
            fixed (float* sizes = scales, floats = matrices)
                Native.Check(Native.ss_world_write_matrices(AddressOf(this), handles, sizes, (UIntPtr)bodies.Length, &origin, floats));
        }

        /// <summary>
        /// Has the fields of a class or struct saved, restored, hashed and recorded with the world. An object is changed
        /// in place. A struct lives in the result.
        /// </summary>
        public State<T> AddState<T>(string name, T value)
        {
            var state = new State<T> { Value = value };
            var fields = new Fields();
            AddState(name, new StateCallbacks
            {
                Layout = fields.Run(Fields.Mode.Describe, ref state.Value).ToArray(),
                Save = () => fields.Run(Fields.Mode.Save, ref state.Value),
                Load = saved => fields.Run(Fields.Mode.Load, ref state.Value, saved),
            });
            return state;
        }
    }

    public partial struct Shape
    {
        public static Shape Plane => new Shape { Type = ShapeType.Plane };
        public static Shape Sphere(double radius) => new Shape { Radius = radius };
        public static Shape Box(Vec3 size) => new Shape { Type = ShapeType.Box, Size = size };
        public static Shape Capsule(double radius, double height) => new Shape { Type = ShapeType.Capsule, Radius = radius, Height = height };
        public static Shape Cylinder(double radius, double height) => new Shape { Type = ShapeType.Cylinder, Radius = radius, Height = height };
        public static Shape Hull(params Vec3[] points) => new Shape { Type = ShapeType.Hull, Points = points };
        public static implicit operator Shape(CookedShape cooked) => new Shape { Type = ShapeType.Cooked, Cooked = cooked };
    }
}
